"""What the API returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from mkdocs_agent_memory.model.frontmatter import Value

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ReadWarning:
    """A file that was left out, or read in spite of a fault."""

    path: Path
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Results(list[T]):
    """A list, with the warnings that came up while it was made."""

    def __init__(self, items: Iterable[T] = (), warnings: Iterable[ReadWarning] = ()) -> None:
        super().__init__(items)
        self.warnings = tuple(warnings)


@dataclass(frozen=True, slots=True)
class StoredProject:
    slug: str
    path: Path
    """Its memory folder."""
    memory_count: int
    """Without the index, and without files that cannot be read."""
    has_index: bool


@dataclass(frozen=True, slots=True)
class Summary:
    stem: str
    """The path in the memory folder, without `.md`."""
    path: Path
    name: str
    description: str | None
    type: str | None
    modified: datetime
    """In UTC: from the frontmatter, else the file's time."""


@dataclass(frozen=True, slots=True)
class StoredMemory(Summary):
    body: str
    extra: Mapping[str, Value]
    warnings: tuple[ReadWarning, ...]
