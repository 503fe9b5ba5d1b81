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


def body(site: Site, memory: Memory) -> Body:
    if any(link.kind == "embed" for link in memory.body.document.links):
        return _body(site, memory)  # it depends on what the embedded memories link to
    return site.cached(_body, memory)


def _body(site: Site, memory: Memory) -> Body:
    return changed_body(site, memory, memory.body.document.parts, {})


def changed_body(
    site: Site, memory: Memory, parts: Sequence[Part], links: Mapping[int, str]
) -> Body:
    """With these parts for the file's own, and finished HTML for the links at some positions."""
    document, prefix = memory.body.document, prose.id_prefix(site, memory)
    toc = [heading._replace(id=prefix + heading.id) for heading in document.headings]
    title_id = None
    if prose.repeats_title(document, prose.title_of(site, memory)):
        parts, title_id = [part for part in parts if part is not document.leading_h1], toc.pop(0).id
    chain = ((memory.key, ""),)
    html = Blocks(site, memory, site.root(memory), Embeds(site), chain, prefix, links).html(parts)
    return Body(Markup(html), tuple(toc), title_id)
