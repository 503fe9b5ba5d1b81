"""A file's own text, made to fit under the page's title."""

import re
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.links.resolver import fold
from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.privacy.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.site import Site

# These match the parser's own tags only: a `<` in the text is `&lt;` by now.
_HEADING_ID = re.compile(r'(<h[1-6] id=")')
_PRIVATE = re.compile(r"&lt;!--\s*(/?)private\s*--&gt;", re.IGNORECASE)


class Body(NamedTuple):
    html: Markup
    toc: list[Heading]
    title_id: str | None
    """Of an H1 that was left out because the page's title repeats it."""


def body(site: Site, memory: Memory) -> Body:
    document = memory.body.document
    html = str(prose.to_html(site, memory, memory.body, site.root(memory)))
    toc, title_id = list(document.headings), None
    leads = document.html[0].startswith("<h1 ") and "</h1>" in document.html[0]
    if leads and fold(toc[0].text) == fold(prose.title_of(site, memory)):
        html, title_id = html.partition("</h1>")[2], toc.pop(0).id
    html = html.replace("<h1 ", "<h2 ").replace("</h1>", "</h2>")
    if prefix := prose.id_prefix(site, memory):
        html = _HEADING_ID.sub(rf"\g<1>{prefix}", html)
        toc = [heading._replace(id=prefix + heading.id) for heading in toc]
        title_id = title_id and prefix + title_id
    if memory.passages and not site.view.published:
        html = "".join(_mark_private(piece) for piece in re.split(r"(<[^>]*>)", html))
    return Body(Markup(html), toc, title_id)


def _mark_private(piece: str) -> str:
    def mark(match: re.Match[str]) -> str:
        words = "end of private passage" if match[1] else "private, not published"
        return f'<span class="am-flag am-flag--withheld">{words}</span>'

    return piece if piece.startswith("<") else _PRIVATE.sub(mark, piece)
