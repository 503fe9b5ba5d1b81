"""The text being parsed, what the rules learn about it, and the way back to its offsets."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from html import escape
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from mkdocs_agent_memory.core.document import CodeSpan, LinkKind
from mkdocs_agent_memory.core.merges import conflicts, whole_conflicts

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)

_EXTERNAL = re.compile(r"(?:https?|ftps?|mailto|tel):|//", re.IGNORECASE | re.ASCII)
_SCRIPT = re.compile(
    r"(?:\w*script|data|blob|about|filesystem|jar|view-source):", re.IGNORECASE | re.ASCII
)
_IGNORED_BY_BROWSERS = re.compile(r"[\x00-\x20]+")
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\.\.?|~|%\w+%)\\|\\\\\w")

MAX_DEPTH = 32
"""How far blocks, brackets and inline elements may nest."""

_UNDERLINE = re.compile(r"\n[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|\Z)")


class Destination(NamedTuple):
    url: str
    title: str = ""

    @classmethod
    def written(cls, url: str, title: str = "") -> "Destination":
        return cls(url if is_windows_path(url) else unescapeAll(url), unescapeAll(title))

    @property
    def is_external(self) -> bool:
        return _EXTERNAL.match(self.url) is not None

    @property
    def is_inert(self) -> bool:
        return _SCRIPT.match(_IGNORED_BY_BROWSERS.sub("", unquote(self.url))) is not None

    def split(self) -> tuple[str, str]:
        """Return the decoded target and fragment."""
        target, _, fragment = self.url.partition("#")
        return _decode(target), _decode(fragment)

    @property
    def href(self) -> str:
        return quote(self.url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")

    def anchor(self, label_html: str) -> str:
        title = f' title="{escape(self.title)}"' if self.title else ""
        return f'<a href="{escape(self.href)}"{title} rel="noopener noreferrer">{label_html}</a>'


class Reference(NamedTuple):
    """A local link, before its label is written."""

    kind: LinkKind
    target: str
    fragment: str
    has_label: bool
    start: int
    end: int
    width: int | None = None


def is_windows_path(url: str) -> bool:
    """Say whether a URL is a Windows path, whose `\\` is no escape, even before `.claude`."""
    return _WINDOWS_PATH.match(url) is not None


class SourceText:
    def __init__(self, text: str) -> None:
        self.text = text
        has_right_to_left = not text.isascii() and _RIGHT_TO_LEFT.search(text)
        self.block_dir = ' dir="auto"' if has_right_to_left else ""
        self.code_dir = ' dir="ltr"' if has_right_to_left else ""
        """Also keeps code at the start of a block from deciding that block's direction."""
        self.definitions: dict[str, Destination] = {}
        self.used_definitions: set[str] = set()
        self.code: list[CodeSpan] = []
        self.has_underline = _UNDERLINE.search(text) is not None
        self.merge_markers = [line for markers in conflicts(text) for line in markers]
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

    @cached_property
    def conflict_at(self) -> dict[int, list[int]]:
        """For each line of a whole conflict, the lines of its markers."""
        found = whole_conflicts(self.text) if self.merge_markers else []
        return {line: one for one in found for line in range(one[0], one[-1] + 1)}

    def next_merge_marker(self, line: int) -> int | None:
        """Find the first marker of an unresolved merge from this line on."""
        at = bisect_left(self.merge_markers, line)
        return self.merge_markers[at] if at < len(self.merge_markers) else None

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


def _decode(text: str) -> str:
    return unquote(text).replace("\0", "\ufffd")
