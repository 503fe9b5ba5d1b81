"""How much of a MEMORY.md Claude Code loads."""

import re

from mkdocs_agent_memory.model.source import Load
from mkdocs_agent_memory.model.text import Edit, Text

MAX_LINES = 200
MAX_UNITS = 25_000
"""UTF-16 code units."""

_FENCE_OR_COMMENT = re.compile(r"^[ \t]*(`{3,}|~{3,})|^ {0,3}<!--", re.MULTILINE)
_REST_OF_LINE = re.compile(r"[ \t]*\n")


def without_block_comments(text: Text) -> Text:
    """Drop the HTML comments that start a line outside fenced code, as the agent does."""
    edits, position, fence = [], 0, ""
    while match := _FENCE_OR_COMMENT.search(text.value, position):
        position = match.end()
        if match[1]:
            if not fence:
                fence = match[1]
            elif match[1].startswith(fence):
                fence = ""
        elif not fence:
            close = text.value.find("-->", position)
            if close < 0:
                break
            rest = _REST_OF_LINE.match(text.value, close + 3)
            position = rest.end() if rest else close + 3
            edits.append(Edit(match.start(), position))
    return text.edit(edits)


def cut_index(body: Text) -> tuple[str, Load]:
    """The part of an index's body that loads, and its measure against the limit."""
    text = without_block_comments(body)
    blank = len(text.value) - len(text.value.lstrip("\n"))
    lines = text.value.strip("\n").split("\n") if text.value.strip() else []
    units, kept = -1, 0
    for number, line in enumerate(lines, 1):
        units += len(line.encode("utf-16-le", "surrogatepass")) // 2 + 1
        if number <= MAX_LINES and units <= MAX_UNITS:
            kept = number
    cut_line = text.lines[blank + kept] if kept < len(lines) else None
    return "".join(f"{line}\n" for line in lines[:kept]), Load(len(lines), max(units, 0), cut_line)


def share(load: Load) -> float:
    """How much of the nearer of the two limits an index uses. Over 1 it is cut."""
    return max(load.lines / MAX_LINES, load.units / MAX_UNITS)
