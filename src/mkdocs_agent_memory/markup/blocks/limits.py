"""Keeps the cost of block parsing in line with the size of the text."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from mkdocs_agent_memory.markup.source import MAX_DEPTH

_MAX_WASTED_SCANS = 16


def too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Beyond the nesting limit, markers are the text of a paragraph."""
    return state.level >= MAX_DEPTH and rules_block.paragraph(state, start, end, silent)


def blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A quote scans all lines that might continue it lazily, and then may end at the first.

    Many such quotes in a row take quadratic time, so the wasted scans are counted.
    """
    if not rules_block.blockquote(state, start, end, silent):
        return False
    if not silent and state.env.pop("last_lazy_line", -1) >= state.line:
        state.env["wasted_scans"] = state.env.get("wasted_scans", 0) + 1
    return True


def lazy_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """After too many wasted scans, a line without `>` ends its quote."""
    if not silent or state.parentType != "blockquote":
        return False
    state.env["last_lazy_line"] = start
    return bool(state.env.get("wasted_scans", 0) >= _MAX_WASTED_SCANS)
