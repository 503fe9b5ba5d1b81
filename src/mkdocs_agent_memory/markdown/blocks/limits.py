"""Keep the cost of block parsing in line with the size of the text."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from mkdocs_agent_memory.markdown.source import MAX_DEPTH

MAX_TOKENS = 300_000
"""A block makes about three, and each takes a kilobyte until the file is rendered."""
_MAX_WASTED_SCANS = 16
_SPARE_LAZY_LINES = 1000


def is_full(state: StateBlock) -> bool:
    return len(state.tokens) >= MAX_TOKENS


def beyond_limits(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read markers that are too deep as text, and all after too many blocks as one paragraph."""
    if not is_full(state):
        return state.level >= MAX_DEPTH and rules_block.paragraph(state, start, end, silent)
    lines = state.getLines(start, end, state.blkIndent, False).rstrip(" \t\n")
    span = [start, start + lines.count("\n") + 1]
    state.push("paragraph_open", "p", 1).map = span
    inline = state.push("inline", "", 0)
    inline.content, inline.map = lines.lstrip(" \t"), span
    state.push("paragraph_close", "p", -1)
    state.line = end
    return True


def setext_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Try the stock rule only if the text has an underline, as it reads each paragraph again."""
    source = state.env["source"]
    end = min(end, source.next_merge_marker(start) or end)  # a merge's `=======` is none
    if start in source.conflict_at:  # nor is the `---` that ends a side's frontmatter
        return False
    return source.has_underline and rules_block.lheading(state, start, end, silent)


def blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a quote with the stock rule, and count its wasted scans.

    It scans all lines that might continue the quote lazily, and then may end at the first. Many
    such quotes in a row take quadratic time.
    """
    if not rules_block.blockquote(state, start, end, silent):
        return False
    if not silent and state.env.pop("last_lazy_line", -1) >= state.line:
        state.env["wasted_scans"] = state.env.get("wasted_scans", 0) + 1
    return True


def lazy_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Make a quote need its `>` after too much scanning, wasted or repeated at each level."""
    if not silent or state.parentType != "blockquote":
        return False
    state.env["last_lazy_line"] = start
    scanned = state.env["lazy_lines"] = state.env.get("lazy_lines", 0) + 1
    wasted = state.env.get("wasted_scans", 0)
    return bool(wasted >= _MAX_WASTED_SCANS or scanned > len(state.bMarks) + _SPARE_LAZY_LINES)
