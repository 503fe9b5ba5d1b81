"""Read GitHub's tables, except that no text is dropped and a wiki link's `|` ends no cell."""

import re
from itertools import pairwise

from markdown_it.rules_block import StateBlock

from mkdocs_agent_memory.markdown.blocks.limits import is_full
from mkdocs_agent_memory.markdown.inline.links import WIKI_LINK

_RULER_LINE = re.compile(r"(?!-[ \t])[-:|][-:| \t]++")
_RULER_CELL = re.compile(r"(:?)-+(:?)")
_ALIGNMENTS = {("", ""): "", (":", ""): "left", ("", ":"): "right", (":", ":"): "center"}
_PIPES = re.compile(rf"\\\| | \| | {WIKI_LINK.pattern}", re.VERBOSE)
_PIPES_OUTSIDE_CODE = re.compile(rf"`[^`]*+` | {_PIPES.pattern}", re.VERBOSE)

_Span = tuple[int, int]


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    alignments = _alignments(state, start + 1) if start + 2 <= end else None
    if not alignments or state.is_code_block(start):
        return False
    header = _cells(state, start, len(alignments))
    if len(header) != len(alignments) or state.src.find("|", *_line(state, start)) < 0:
        return False
    if silent:
        return True

    parent, state.parentType = state.parentType, "table"
    state.push("table_open", "table", 1).map = [start, start + 2]
    state.push("thead_open", "thead", 1)
    _push_row(state, start, "th", header, alignments)
    state.push("thead_close", "thead", -1)
    line = start + 2
    if _is_row(state, line, end):
        state.push("tbody_open", "tbody", 1)
        while _is_row(state, line, end):
            _push_row(state, line, "td", _cells(state, line, len(alignments)), alignments)
            line += 1
        state.push("tbody_close", "tbody", -1)
    state.push("table_close", "table", -1)
    state.parentType, state.line = parent, line
    return True


def _line(state: StateBlock, line: int) -> _Span:
    return state.bMarks[line] + state.tShift[line], state.eMarks[line]


def _alignments(state: StateBlock, line: int) -> list[str] | None:
    ruler = _RULER_LINE.fullmatch(state.src, *_line(state, line))
    if not ruler or state.sCount[line] < state.blkIndent or state.is_code_block(line):
        return None
    alignments = []
    for cell in ruler[0].strip().removeprefix("|").removesuffix("|").split("|"):
        if not (match := _RULER_CELL.fullmatch(cell.strip())):
            return None
        alignments.append(_ALIGNMENTS[match[1], match[2]])
    return alignments


def _is_marker(state: StateBlock, line: int) -> bool:
    return line in state.env["source"].conflict_at.get(line, ())


def _is_row(state: StateBlock, line: int, end: int) -> bool:
    if _is_marker(state, line) and line + 1 < end and not is_full(state):
        return _is_marker(state, line + 1) or state.src.startswith("|", *_line(state, line + 1))
    return (
        line < end
        and not is_full(state)
        and state.sCount[line] >= state.blkIndent
        and not state.isEmpty(line)
        and not state.is_code_block(line)
        and not any(
            rule(state, line, end, True) for rule in state.md.block.ruler.getRules("blockquote")
        )
    )


def _cells(state: StateBlock, line: int, columns: int) -> list[_Span]:
    """Split a row. Where that gives too many cells, pipes in code are taken for code."""
    first, last = _line(state, line)
    if _is_marker(state, line):
        return [(first, last)]
    for pattern in (_PIPES, _PIPES_OUTSIDE_CODE):
        pipes = [hit.start() for hit in pattern.finditer(state.src, first, last) if hit[0] == "|"]
        cells = [(left + 1, right) for left, right in pairwise([first - 1, *pipes, last])]
        if pipes and not state.src[pipes[-1] + 1 : last].strip():
            cells.pop()
        if pipes and pipes[0] == first:
            del cells[0]
        if len(cells) <= columns:
            break
    return cells


def _push_row(
    state: StateBlock, line: int, tag: str, cells: list[_Span], alignments: list[str]
) -> None:
    if len(cells) > len(alignments):  # the last column takes the surplus
        cells[len(alignments) - 1 :] = [(cells[len(alignments) - 1][0], cells[-1][1])]
    state.push("tr_open", "tr", 1).map = [line, line + 1]
    for (first, last), alignment in zip(cells, alignments, strict=False):
        cell = state.push("cell_open", tag, 1)
        if alignment:
            cell.attrs["style"] = f"text-align:{alignment}"
        text = state.src[first:last].lstrip(" \t")
        inline = state.push("inline", "", 0)
        inline.content = text.rstrip(" \t")
        inline.meta = {"start": last - len(text), "in_table": True}
        state.push("cell_close", tag, -1)
    # One cell stands for all that are missing, or short rows under a wide header would blow up.
    if missing := len(alignments) - len(cells):
        cell = state.push("cell_open", tag, 1)
        if missing > 1:
            cell.attrs["colspan"] = missing
        state.push("cell_close", tag, -1)
    state.push("tr_close", "tr", -1)
