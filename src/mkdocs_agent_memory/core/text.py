"""Text that remembers which line on disk each of its lines came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MASKED = "‹masked›"
"""Stands where a credential was. It has no meaning in Markdown, YAML or a file name."""

SUSPECTED = "possible"
"""The first word of the kind of a masked value that may be harmless."""

WITHHELD = "‹withheld›"
"""Stands where a link to a withheld memory was."""


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    lines: Sequence[int]
    """The line on disk, counted from 1, of each line of `value`."""

    @classmethod
    def of(cls, value: str, first_line: int = 1) -> "Text":
        return cls(value, range(first_line, first_line + value.count("\n") + 1))

    def edit(self, edits: Iterable[Edit]) -> "Text":
        """Apply the edits. One that overlaps an earlier one only widens what that removes."""
        ordered = sorted(edits, key=lambda edit: (edit.start, -edit.end))
        if not ordered:
            return self
        pieces: list[str] = []
        lines = [self.lines[0]]
        position = line = 0
        at_line_start = True
        for start, end, replacement in ordered:
            if start < position:
                start, end, replacement = position, max(end, position), ""
            kept = self.value[position:start]
            breaks = kept.count("\n")
            lines += self.lines[line + 1 : line + breaks + 1]
            line += breaks
            lines += [self.lines[line]] * replacement.count("\n")
            line += self.value.count("\n", start, end)
            if written := kept + replacement:
                at_line_start = written.endswith("\n")
            if at_line_start:
                lines[-1] = self.lines[line]
            pieces.append(written)
            position = end
        return Text("".join(pieces) + self.value[position:], (*lines, *self.lines[line + 1 :]))
