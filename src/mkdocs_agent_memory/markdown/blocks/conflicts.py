"""Show the marker lines of an unresolved merge as text. Both sides are still read as Markdown."""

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
