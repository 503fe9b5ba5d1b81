"""Memory after withholding and masking: all that `site` and the other outputs may be given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory.core.document import Document, Link
from mkdocs_agent_memory.core.source import DateSource, Load, Problem, Value
from mkdocs_agent_memory.core.text import SUSPECTED, Text

Status = Literal["superseded", "outdated", "archived"]


class Address(NamedTuple):
    """What links can know of one file."""

    key: str
    project: str
    folder: str
    """The same for all files of one folder."""
    author: str | None
    file: str
    name: str | None = None
    type: str | None = None
    aliases: tuple[str, ...] = ()
    """From the frontmatter's `aliases` and `title`."""
    numbered: str | None = None
    """`file` with a number, such as `-2`, where masking has made it the same as another's."""


class Target(NamedTuple):
    kind: Literal["memory", "missing", "ambiguous", "file", "image"]
    """`file` is anything that is not memory, such as a source file."""
    keys: tuple[str, ...] = ()
    """The memory, the equal candidates, or the image's path on the site."""


class Prose(NamedTuple):
    """Markdown that is safe to show, parsed, with the target of each of its links."""

    text: Text
    document: Document
    targets: tuple[Target, ...]

    def links(self) -> Iterator[tuple[Link, Target]]:
        return zip(self.document.links, self.targets, strict=True)


class Masked(NamedTuple):
    line: int | None
    """None in the frontmatter or the file's name."""
    kind: str

    @property
    def certain(self) -> bool:
        """Tell a secret from a suspect. The kind says which, so it is stored wherever a kind is."""
        return not self.kind.startswith(SUSPECTED)


@dataclass(frozen=True, slots=True)
class Folder:
    """One memory folder of a project."""

    key: str
    """What the keys of its memories start with."""
    project: str
    author: str | None
    subagent: str | None
    agent: str
    collected: date | None = None
    """In a team folder, the day on which its author last collected."""
    origin: str | None = None
    """In a team folder, what stands for the folder that it is a copy of."""


class Entry(NamedTuple):
    """An index's link to a memory."""

    key: str
    line: int
    label: str | None
    is_own: bool = True
    """False for a passing mention in another entry, or in prose."""


@dataclass(frozen=True, slots=True)
class Memory:
    """One file. An index is one too, but has no page of its own."""

    address: Address
    folder: Folder
    is_index: bool
    name: str
    title: str
    type: str | None
    tags: tuple[str, ...]
    summary: Prose | None
    """The description."""
    body: Prose
    extra: Mapping[str, Value]
    modified: datetime
    date_source: DateSource
    withheld: str | None
    """Why it is not published. Always None in the published view."""
    passages: int
    """How many private passages it has."""
    masked: tuple[Masked, ...]
    problems: tuple[Problem, ...]
    load: Load | None
    path: Path = field(repr=False)
    """On disk and unmasked: for git and the terminal, never for an output."""
    entries: tuple[Entry, ...] = ()
    """Of an index, or of a memory that is mostly a list of others."""
    dangling: tuple[int, ...] = ()
    """In the published view, the lines of the entries that went because they have no file."""
    properties: Prose | None = None
    """The links in its frontmatter."""
    description_line: int = 1
    """On disk."""
    index_line: int | None = None
    """The line on disk of its first entry in an index."""
    unindexed: bool = False
    """True only where its folder has an index in this view."""
    assumed_encoding: str | None = None
    """None for Unicode."""
    status: Status | None = None
    """Set if it is kept only for the record."""
    successor: str | None = None
    """The key of the memory that replaces it."""
    supersedes: tuple[str, ...] = ()
    """The keys of the memories that its frontmatter says it replaces."""
    missing_successors: tuple[str, ...] = ()
    """The names in `superseded_by` that lead to no memory, withheld or not."""

    def __hash__(self) -> int:
        return hash(self.address.key)

    @property
    def key(self) -> str:
        """Unique, and the path of its page below `projects/`."""
        return self.address.key

    @property
    def file(self) -> str:
        return self.address.numbered or self.address.file

    @property
    def full_name(self) -> str:
        """Return its project and path, as `list` prints them and as `show` takes them."""
        return self.folder.key + self.file

    @property
    def description(self) -> str | None:
        return self.summary.text.value if self.summary else None

    @property
    def is_hub(self) -> bool:
        """Tell whether it is a further index, which an index leads to. It keeps its own page."""
        return bool(self.entries or self.dangling) and self.index_line is not None

    def prose(self) -> tuple[Prose, ...]:
        return tuple(filter(None, (self.summary, self.body, self.properties)))


@dataclass(frozen=True, slots=True, eq=False)
class Project:
    id: str
    name: str
    folders: tuple[Folder, ...]
    indexes: tuple[Memory, ...]
    memories: tuple[Memory, ...]
    """In index order, then the unindexed by file."""
    remote: str | None
    repository: Path | None = field(repr=False)
    """On disk: never for an output."""
    changed: datetime | None = None
    """Set only for a project that has instructions and no memory."""


class Picture(NamedTuple):
    """An image that a memory shows."""

    path: Path
    data: bytes
    """Without the metadata that the file at `path` may have."""


class Backlink(NamedTuple):
    source: Memory
    prose: Prose
    position: int
    """Of the link among those of `prose`."""


@dataclass(frozen=True, slots=True, eq=False)
class View:
    published: bool
    """False for the local view, which holds withheld memory too, marked."""
    projects: Mapping[str, Project]
    files: Mapping[str, Memory]
    """Memories and indexes, by key."""
    links: Mapping[str, tuple[str, ...]]
    """For each memory, the other memories that it links to, each once."""
    backlinks: Mapping[str, tuple[Backlink, ...]]
    images: Mapping[str, Picture]
    """By their path below `projects/`."""
    skipped: int
    looked: tuple[str, ...]
    is_fallback: bool

    def successor(self, memory: Memory) -> Memory | None:
        return self.files.get(memory.successor or "")

    def memories(self) -> Iterator[Memory]:
        for project in self.projects.values():
            yield from project.memories
