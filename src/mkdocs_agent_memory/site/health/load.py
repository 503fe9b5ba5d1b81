"""An index against the agent's load limit: the meter, and the cut drawn into its text."""

import re
from bisect import bisect_left
from itertools import islice

from markupsafe import Markup

from mkdocs_agent_memory import markup
from mkdocs_agent_memory.links.resolver import FILE
from mkdocs_agent_memory.model.text import Text
from mkdocs_agent_memory.model.view import Memory, Prose
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.body import Body
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.load_limit import MAX_LINES, MAX_UNITS, share

WARN_FROM = 0.8

# The group is a visible character. A private passage's marks are reworded on the page, so neither
# form counts. These match the parser's own tags only: a `<` in the text is `&lt;` by now.
_CHARACTER = re.compile(
    r'<span class="am-flag[^<]*</span>|&lt;!--\s*/?(?i:private)\s*--&gt;|<[^>]*>|(&#?\w+;|\S)'
)
_UNTIL_NEXT_BLOCK = re.compile(r"(?:\s|</[^>]*>|<tbody>|<br>|<hr>|<td[^>]*></td>)*")
_WORDS = "The agent loads nothing below this line"


def meter(site: Site, index: Memory) -> Markup:
    if not index.load:
        return Markup()
    load, used = index.load, share(index.load)
    by_lines = load.lines / MAX_LINES >= load.units / MAX_UNITS
    return site.render(
        "health-meter.html",
        index,
        state="over" if load.cut_line else "near" if used >= WARN_FROM else "fine",
        percent=max(int(used * 100 + 1e-9), 101 if load.cut_line else 0),
        amount=f"{load.lines:,} of {MAX_LINES} lines"
        if by_lines
        else f"{load.units:,} of {MAX_UNITS:,} characters",
        cut=_id(site, index),
    )


def with_cut(site: Site, index: Memory, body: Body) -> Body:
    """HTML keeps no line numbers, so the cut goes after as many characters as load."""
    if not index.load or index.load.cut_line is None:
        return body
    loaded = str(prose.to_html(site, index, _before(index.body, index.load.cut_line), ""))
    if body.title_id:  # the page leaves that heading out
        loaded = loaded.partition("</h1>")[2]
    size = sum(1 for match in _CHARACTER.finditer(loaded) if match[1])
    html = str(body.html)
    ends = (match.end() for match in _CHARACTER.finditer(html) if match[1])
    position = max(islice(ends, size), default=0)
    if gap := _UNTIL_NEXT_BLOCK.match(html, position):
        position = gap.end()
    attributes = f'class="am-cut" id="{_id(site, index)}"'
    if html.startswith("<li", position):
        cut = f"<li {attributes}>{_WORDS}</li>"
    elif html.startswith("<tr", position):
        cut = f'<tr {attributes}><td colspan="99">{_WORDS}</td></tr>'
    else:
        cut = f"<span {attributes}>{_WORDS}</span>"
    return body._replace(html=Markup(html[:position] + cut + html[position:]))


def _id(site: Site, index: Memory) -> str:
    return f"{prose.id_prefix(site, index) or 'am-'}load-cut"


def _before(whole: Prose, line_on_disk: int) -> Prose:
    """The text above a line. It keeps the link definitions, so that its links read the same."""
    text, kept = whole.text.value, bisect_left(whole.text.lines, line_on_disk)
    definitions = [text[k.start : k.end] for k in whole.document.links if k.kind == "definition"]
    head = "\n".join([*text.split("\n", kept)[:kept], "", *definitions])
    document = markup.parse(head)
    targets = {(link.kind, link.target): target for link, target in whole.links()}
    found = tuple(targets.get((link.kind, link.target), FILE) for link in document.links)
    return Prose(Text.of(head), document, found)
