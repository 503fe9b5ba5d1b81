"""Memory as it is on disk. Nothing here is safe to publish."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from mkdocs_agent_memory.core.text import Text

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
FLAGS = frozenset({"private", "publish", "type", *OTHER_TOOLS_FLAGS})
"""The keys that decide whether a memory is published."""


def strings(value: Value) -> Iterator[str]:
    """Yield every text in a value, however deep."""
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
        """Return the key's first scalar that is not blank or null, stripped. Case is ignored."""
        key = key.lower()
        for given in self.assignments:
            if given.key == key and given.text and (text := given.text.strip()):
                return text
        return None

    def every(self, key: str) -> tuple[Value, ...]:
        """Return every value of the key, in any case, with duplicates and losers of a clash.

        For a key that can withhold, also whatever looks like one anywhere in the block.
        """
        key = key.lower()
        return tuple(given.value for given in self.assignments if given.key == key)


DateSource = Literal["frontmatter", "git", "shallow", "file"]
"""`shallow` is the oldest commit of a shallow clone: the change is no later than that."""

MAIN_AGENTS = ("claude", "apr")
"""They share one format, so neither a URL nor a label tells them apart."""


@dataclass(frozen=True, slots=True)
class ProjectInfo:
    """The project that a folder belongs to, as far as the folder itself shows."""

    slug: str
    """The project's name in its layout. It may hold a user's name."""
    id: str
    name: str
    identities: tuple[str, ...]
    """Folders that share one of these are one project."""
    rank: int = 0
    """Of the folders of one project, the highest gives the id and name."""
    repository: Path | None = None
    """The project's folder on this machine, where that can be trusted."""
    inferred: bool = True
    """False where the user gave `repository` as a source."""
    remote: str | None = None
    """`host/owner/name`, without credentials."""
    since: datetime | None = None
    """When it was first collected into a team folder. The earliest keeps a URL."""
    other_names: tuple[str, ...] = ()
    """What it is called without its checkout, by its remote, or by its team."""
    possible_names: tuple[str, ...] = ()
    """Where only the slug is left: each name that the checkout may have had, as in a slug."""
    checkout: "ProjectInfo | None" = None
    """For a git worktree, its main checkout, whose rules and answers it follows."""


@dataclass(frozen=True, slots=True)
class SourceFolder:
    """One memory folder."""

    path: Path
    source: Path
    info: ProjectInfo
    agent: str = "claude"
    author: str | None = None
    subagent: str | None = None
    left_out: tuple[str, ...] = ()
    """Files and folders at its top that are not memory."""
    collected: date | None = None
    """In a team folder, the day on which its author last collected."""
    origin: str | None = None
    """In a team folder, what stands for the folder that it is a copy of."""
    originals: Mapping[str, "Original"] = field(default_factory=dict, compare=False)
    """In a team folder, by file and in the index's order."""
    notes: tuple["Note", ...] = ()
    skipped: tuple["Skipped", ...] = ()
    ignored: tuple["Skipped", ...] = ()
    """Markdown that is not memory, such as session logs."""
    images: tuple[str, ...] = ()
    prefix: str = ""
    """What its pages' paths start with below the project."""


_Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Load(Struct, frozen=True):
    """An index measured on disk against the agent's load limit."""

    lines: _Count
    units: _Count
    cut_line: _Count | None = None
    """The first line on disk that does not load."""


class CollectedProblem(Struct, frozen=True):
    line: _Count
    message: str


class CollectedMask(Struct, frozen=True, kw_only=True):
    line: _Count | None = None
    kind: str


class Original(Struct, frozen=True, omit_defaults=True):
    """Facts about the file that a collected copy was made from, as a team's manifest has them."""

    checksum: str
    """Of the copy's text. The rest holds only while this matches."""
    modified: datetime
    date_source: DateSource
    lines: Annotated[str, Meta(pattern=r"\A(?:\d{1,9}(?:-\d{1,9})?(?:,(?!\Z)|\Z))++\Z")]
    """The original's line of each line of the copy's body, in runs such as `8,12-13`."""
    title: str | None = None
    index_line: _Count | None = None
    load: Load | None = None
    problems: tuple[CollectedProblem, ...] = ()
    masked: tuple[CollectedMask, ...] = ()
    passages: _Count = 0
    opted_in: bool = False
    images: tuple[str, ...] = ()

    def line_runs(self) -> list[range]:
        runs = (run.split("-") for run in self.lines.split(","))
        return [range(int(ends[0]), int(ends[-1]) + 1) for ends in runs]


class Guess(NamedTuple):
    """How a file that is not Unicode was read."""

    encoding: str
    checksum: str
    """Of the text that this gave, so that an approval lasts only as long as that."""


@dataclass(frozen=True, slots=True, eq=False)
class Note:
    """One Markdown file: a memory or an index. Under `serve`, an unchanged file keeps its Note."""

    file: str
    """Relative to its folder, with `/` between the parts."""
    path: Path
    """Where the text is, with symlinks followed."""
    frontmatter: Frontmatter
    body: Text
    modified: datetime
    date_source: DateSource
    is_index: bool = False
    is_instruction: bool = False
    load: Load | None = None
    original: Original | None = None
    guess: Guess | None = None
    """None for Unicode."""


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class SkippedSource:
    """A part of a source that could not be read far enough to learn whose project it is."""

    source: Path
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class SourceProject:
    """All that is on disk for one project."""

    id: str
    name: str
    folders: tuple[SourceFolder, ...]
    possible_names: frozenset[str] = frozenset()
    """Enough to withhold it, but never to publish it."""
    checkout_names: frozenset[str] = frozenset()
    """For a git worktree, the aliases of its main checkout."""

    @property
    def aliases(self) -> frozenset[str]:
        """Return every name by which a user or a link may call the project."""
        infos = [folder.info for folder in self.folders]
        return frozenset(
            [
                self.id,
                self.name,
                *(name for i in infos for name in (i.slug, i.id, i.name, *i.other_names)),
            ]
        )


class Gone(NamedTuple):
    """A file that was withheld when it was last seen."""

    folder: Path
    file: str
    names: tuple[str, ...]
    """What else a link may call it."""


@dataclass(frozen=True, slots=True)
class Library:
    projects: tuple[SourceProject, ...]
    looked: tuple[Path, ...]
    """The sources, or the default places, whether they exist or not."""
    is_fallback: bool = False
    hints: tuple[str, ...] = ()
    """Lines for the terminal."""
    skipped_sources: tuple[SkippedSource, ...] = ()
    emptied: tuple[SourceFolder, ...] = ()
    """Folders without a file. They belong to no project, but may have a past."""
    gone: tuple[Gone, ...] = ()
