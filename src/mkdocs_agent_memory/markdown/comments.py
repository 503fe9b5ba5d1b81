"""Read HTML comments. None is shown, but a page may flag those that bound a private passage."""

import re
from bisect import bisect_left

from markdown_it.rules_block import StateBlock

from mkdocs_agent_memory.markdown.inline.state import InlineState

_PRIVATE = re.compile(
    r"<!--[-\s]*+(?:(?P<end>(?:/|end)[\W_]*+private|private\W*+end)|(?:(?:start|begin)\W*+)?private)"
    r"\b",
    re.IGNORECASE,
)


def inline_comment(state: InlineState) -> bool:
    start = state.pos
    if not state.src.startswith("<!--", start) or state.html_terminator_last("-->") < start + 2:
        return False
    if match := _PRIVATE.match(state.src, start):
        state.push("private", "", 0).info = "end" if match["end"] else "start"
    state.pos = state.src.index("-->", start + 2) + 3
    return True


def block_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a comment that starts a line. Only it may hold blank lines or end a paragraph."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", first) or state.is_code_block(start):
        return False
    source = state.env["source"]
    after = bisect_left(source.comment_ends, first + 5)
    if after == len(source.comment_ends):
        return False
    stop = source.comment_ends[after]
    last, rest = source.line_at(stop - 1), state.skipSpaces(stop)
    is_private = _PRIVATE.match(state.src, first) is not None
    if last >= end or (last == start and (silent or is_private or rest < state.eMarks[last])):
        return False
    if silent:
        return True
    if is_private:
        state.push("paragraph_open", "p", 1).map = [start, last + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.meta = state.src[first:stop], {"start": first}
        state.push("paragraph_close", "p", -1)
    # What follows on its last line is a line of its own.
    state.bMarks[last], state.tShift[last], state.sCount[last] = rest, 0, state.blkIndent
    state.line = last + state.isEmpty(last)
    return True
