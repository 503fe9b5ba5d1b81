"""The keys at the top of a memory file, and what is wrong with the way they are written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

Value: TypeAlias = str | bool | int | float | list["Value"] | dict[str, "Value"] | None

OTHER_TOOLS_FLAGS = {
    "draft": "true",
    "published": "false",
    "dg-publish": "false",
    "public": "false",
    "share": "false",
    "visibility": "private",
}
"""The keys with which other tools keep a note off a site, each with the value that does so."""


def strings(value: Value) -> Iterator[str]:
    """Every text in a value, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


class Problem(NamedTuple):
    line: int
    """Counted from 1 in the file."""
    message: str
    """May name a key, but never quotes a value."""


class Assignment(NamedTuple):
    """One place where a key is given a value."""

    key: str
    """In lower case."""
    value: Value
    text: str | None
    """The scalar as written. None for null, a collection, or a key that is only suspected."""


@dataclass(frozen=True, slots=True)
class Frontmatter:
    data: Mapping[str, Value] = field(default_factory=dict)
    """Every key in order, with those under `metadata` lifted. The top level wins a clash."""
    problems: tuple[Problem, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    """The top level first."""
    source: str = ""
    """The block as written, kept only if it may hold the marker of a private passage."""
    description_line: int = 1
    """1 if there is no such key."""

    def text(self, key: str) -> str | None:
        """The first scalar of the key, in any case, that is neither blank nor null; stripped."""
        key = key.lower()
        for given in self.assignments:
            if given.key == key and given.text and (text := given.text.strip()):
                return text
        return None

    def every(self, key: str) -> tuple[Value, ...]:
        """Every value of the key, in any case, duplicates and losers of a clash included.

        For a key that can withhold, also whatever looks like one anywhere in the block.
        """
        key = key.lower()
        return tuple(given.value for given in self.assignments if given.key == key)
