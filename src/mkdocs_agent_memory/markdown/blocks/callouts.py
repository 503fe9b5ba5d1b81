"""Read callouts: a quote that starts with `[!type]`, and a line that starts with `**Why:**`.

The stock rule knows five types, and neither titles nor folding.
"""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

_MARKER = re.compile(r"\[!(?P<type>[\w-]++)(?:\|[^\[\]\n]*+)?\](?![(\[])(?P<fold>[-+]?)[ \t]*+")
# Material's name for each look, and the types that have it. Any other type looks like a note.
_LOOKS = {
    "abstract": "abstract summary tldr",
    "info": "info todo important",
    "tip": "tip hint",
    "success": "success check done",
    "question": "question help faq",
    "warning": "warning attention",
    "failure": "failure fail missing",
    "danger": "danger error caution",
    "bug": "bug",
    "example": "example",
    "quote": "quote cite",
}
_LOOK_OF = {name: look for look, names in _LOOKS.items() for name in names.split()}

_LABEL = re.compile(r"\*\*(why|how to apply)(?:([:：])\*\*|\*\*([:：]))", re.IGNORECASE | re.ASCII)


def alert(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read the first line inside a quote, and turn the quote into an alert."""
    quote = state.tokens[-1] if state.tokens else None
    if not quote or quote.type != "blockquote_open" or state.is_code_block(start):
        return False
    marker = _MARKER.match(state.src, state.bMarks[start] + state.tShift[start])
    if not marker:
        return False
    name, fold = marker["type"].lower(), marker["fold"]
    quote.type, quote.tag = "alert_open", "details" if fold else "div"
    quote.info, quote.markup = _LOOK_OF.get(name, "note"), fold
    tag = "summary" if fold else "p"
    state.push("alert_title_open", tag, 1).map = [start, start + 1]
    title = state.push("inline", "", 0)
    title.content = state.src[marker.end() : state.eMarks[start]].rstrip() or name.capitalize()
    title.meta = {"start": marker.end()}
    state.push("alert_title_close", tag, -1)
    state.line = start + 1
    return True


def callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = _LABEL.match(state.src, state.bMarks[start] + state.tShift[start])
    if not match or state.is_code_block(start):
        return False
    if silent:
        return True
    opening = state.push("callout_open", "div", 1)
    opening.info, opening.map = match[1][:3].lower(), [start, start + 1]
    rules_block.paragraph(state, start, end, False)
    inline = state.tokens[-2]
    inline.content = inline.content[len(match[0]) :].lstrip(" \t\n")
    state.tokens[-3].meta["label"] = match[1] + (match[2] or match[3])

    announces_more = not inline.content or inline.content.endswith((":", "："))
    line = state.skipEmptyLines(state.line) if announces_more else state.line
    if line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        for rule in (rules_block.fence, rules_block.list_block):
            if not rules_block.hr(state, line, end, True) and rule(state, line, end, False):
                break
    state.push("callout_close", "div", -1)
    return True
