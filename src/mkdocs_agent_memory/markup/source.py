"""The text being parsed, what the rules learn about it, and the way back to its offsets."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token

from mkdocs_agent_memory.markup.destinations import Destination
from mkdocs_agent_memory.markup.direction import Direction
from mkdocs_agent_memory.model.document import CodeSpan, LinkKind

MAX_DEPTH = 32
"""How far blocks, brackets and inline elements may nest."""

_UNDERLINE = re.compile(r"\n[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|\Z)")


class Reference(NamedTuple):
    """A local link, before its label is written."""

    kind: LinkKind
    target: str
    fragment: str
    has_label: bool
    start: int
    end: int
    width: int | None = None


class SourceText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.direction = Direction.of(text)
        self.definitions: dict[str, Destination] = {}
        self.used_definitions: set[str] = set()
        self.code: list[CodeSpan] = []
        self.has_underline = _UNDERLINE.search(text) is not None
        # A long definition that is used many times would make the output quadratic in size.
        self.definition_budget = 100_000 + 4 * len(text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def comment_ends(self) -> list[int]:
        return [match.end() for match in re.finditer("-->", self.text)]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1


class Offsets:
    """Maps a position in an inline token's content to its offset in the source."""

    def __init__(self, token: Token, source: SourceText) -> None:
        self._starts = [0]
        if "start" in token.meta:  # the content is one unchanged slice of the source
            self._shifts: list[int] = [token.meta["start"]]
            return
        # Block rules remove markers and indentation from the front of a line, and may remove
        # whole lines from the front of a block, so both are matched from their ends.
        assert token.map
        lines = token.content.split("\n")
        self._shifts = []
        for number, line in enumerate(lines, token.map[1] - len(lines)):
            kept = line.lstrip(" \t")
            offset = source.line_starts[number] + source.lines[number].rfind(kept)
            self._shifts.append(offset - (self._starts[-1] + len(line) - len(kept)))
            self._starts.append(self._starts[-1] + len(line) + 1)

    def __getitem__(self, position: int) -> int:
        return position + self._shifts[bisect_right(self._starts, position) - 1]
