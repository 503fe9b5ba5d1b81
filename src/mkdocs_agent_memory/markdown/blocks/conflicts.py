"""Show the marker lines of an unresolved merge as text. Both sides are still read as Markdown."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock


def marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    source = state.env["source"]
    if not source.merge_markers or source.next_merge_marker(start) != start:
        return False
    if not silent:
        state.push("paragraph_open", "p", 1).map = [start, start + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.map = source.lines[start].rstrip(), [start, start + 1]
        state.push("paragraph_close", "p", -1)
        state.line = start + 1
    return True


def fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a fence so that the text after a conflict goes on from its first side alone."""
    source = state.env["source"]
    if not silent and source.conflict_at and rules_block.fence(state, start, end, True):
        if (markers := source.conflict_at.get(start)) and start > markers[1]:
            return rules_block.fence(state, start, min(end, source.next_merge_marker(start)), False)
        opening = state.src[_first(state, start)] * 3
        for line in range(start + 1, end):
            markers = source.conflict_at.get(line)
            if markers and not markers[0] < line < markers[1]:
                state.sCount[line] = state.blkIndent + 4  # so deep that it ends nothing
            elif state.src.startswith(opening, _first(state, line)) or (
                state.sCount[line] < state.blkIndent and not state.isEmpty(line)
            ):
                break
    return rules_block.fence(state, start, end, silent)


def _first(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]
