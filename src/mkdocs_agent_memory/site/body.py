"""A file's own text, made to fit under the page's title."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.model.document import Heading, Part
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.blocks import Blocks
from mkdocs_agent_memory.site.embeds import Embeds
from mkdocs_agent_memory.site.site import Site


class Body(NamedTuple):
    html: Markup
    toc: tuple[Heading, ...]
    title_id: str | None
    """Of an H1 that was left out because the page's title repeats it."""


def body(
    site: Site,
    memory: Memory,
    parts: Sequence[Part] | None = None,
    links: Mapping[int, str] | None = None,
) -> Body:
    """Render a file's text, or `parts` in its place. `links` has finished HTML, by position."""
    parts = memory.body.document.parts if parts is None else parts
    document, prefix = memory.body.document, prose.id_prefix(site, memory)
    toc = [heading._replace(id=prefix + heading.id) for heading in document.headings]
    title_id = None
    if prose.repeats_title(document, prose.title_of(site, memory)):
        parts, title_id = [part for part in parts if part is not document.leading_h1], toc.pop(0).id
    chain = ((memory.key, ""),)
    blocks = Blocks(site, memory, site.root(memory), Embeds(site), chain, prefix, links or {})
    return Body(Markup(blocks.html(parts)), tuple(toc), title_id)
