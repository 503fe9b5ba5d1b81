"""Show an index against the agent's load limit: the meter, and the cut drawn into its text."""

from bisect import bisect_left

from markupsafe import Markup

from mkdocs_agent_memory.core.document import Element, Part
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.html.body import Body, body
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.notes import MAX_LINES, MAX_UNITS, share

_WARN_FROM = 0.8

_CUT_WORDS = "The agent loads nothing below this line"


def meter(site: Site, index: Memory) -> Markup:
    if not index.load:
        return Markup()
    load, used = index.load, share(index.load)
    by_lines = load.lines / MAX_LINES >= load.units / MAX_UNITS
    return site.render(
        "health-meter.html",
        index,
        state="over" if load.cut_line else "near" if used >= _WARN_FROM else "fine",
        percent=max(int(used * 100 + 1e-9), 101 if load.cut_line else 0),
        amount=f"{load.lines:,} of {MAX_LINES} lines"
        if by_lines
        else f"{load.units:,} of {MAX_UNITS:,} characters",
        cut=_cut_id(site, index),
    )


def with_cut(site: Site, index: Memory) -> Body:
    """Render an index's text, with a line drawn where the agent stops reading."""
    if not index.load or index.load.cut_line is None:
        return body(site, index)
    line = bisect_left(index.body.text.lines, index.load.cut_line)
    parts, id_ = index.body.document.parts, _cut_id(site, index)
    cut = _insert_cut(parts, line, id_) or (*parts, _cut_html("", id_))
    return body(site, index, cut)


def _cut_id(site: Site, index: Memory) -> str:
    return f"{prose.id_prefix(site, index) or 'am-'}load-cut"


def _insert_cut(parts: tuple[Part, ...], line: int, id_: str) -> tuple[Part, ...] | None:
    """Insert the cut before the first part on `line` or below it, or return None if none is."""
    for at, part in enumerate(parts):
        if isinstance(part, int) and part >= line:
            return (*parts[:at], _cut_html("", id_), *parts[at:])
        if isinstance(part, Element) and part.line >= line:
            return (*parts[:at], _cut_html(part.tag, id_), *parts[at:])
        if isinstance(part, Element) and (inner := _insert_cut(tuple(part.parts), line, id_)):
            return (*parts[:at], part._replace(parts=inner), *parts[at + 1 :])
    return None


def _cut_html(before: str, id_: str) -> str:
    attributes = f'class="am-cut" id="{id_}"'
    if before == "tr":
        return f'<tr {attributes}><td colspan="99">{_CUT_WORDS}</td></tr>'
    tag = "li" if before == "li" else "span"
    return f"<{tag} {attributes}>{_CUT_WORDS}</{tag}>"
