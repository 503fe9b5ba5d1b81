"""A file's own text, made to fit under the page's title."""

import re
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import embeds, prose
from mkdocs_agent_memory.site.site import Site

# This matches the parser's own tags only: a `<` in the text is `&lt;` by now.
_HEADING_ID = re.compile(r'(<h[1-6] id=")')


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
    html = embeds.expanded(site, memory)
    toc, title_id = list(memory.body.document.headings), None
    if prose.repeats_title(site, memory):
        html, title_id = html.partition("</h1>")[2], toc.pop(0).id
    html = html.replace("<h1 ", "<h2 ").replace("</h1>", "</h2>")
    if prefix := prose.id_prefix(site, memory):
        html = _HEADING_ID.sub(rf"\g<1>{prefix}", html)
        toc = [heading._replace(id=prefix + heading.id) for heading in toc]
        title_id = title_id and prefix + title_id
    return Body(Markup(html), tuple(toc), title_id)
