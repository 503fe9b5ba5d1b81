"""Memory as it is on disk. Nothing here is safe to publish."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from mkdocs_agent_memory.model.frontmatter import Frontmatter
from mkdocs_agent_memory.model.text import Text

DateSource = Literal["frontmatter", "git", "shallow", "file"]
"""`shallow` is the oldest commit of a shallow clone: the change is no later than that."""


@dataclass(frozen=True, slots=True)
class Claim:
    """Which project a folder says it belongs to."""

    slug: str
    """The project's name in its layout. It may hold a user's name."""
    id: str
    name: str
    identities: tuple[str, ...]
    """Folders that share one of these are one project."""
    rank: int = 0
    """Of several claims on one project, the highest gives the id and name."""
    repository: Path | None = None
    """The project's folder on this machine, where that can be trusted."""
    inferred: bool = True
    """False where the user gave `repository` as a source."""
    remote: str | None = None
    """`host/owner/name`, without credentials."""


@dataclass(frozen=True, slots=True)
class Folder:
    """One memory folder."""

    path: Path
    source: Path
    claim: Claim
    agent: str = "claude"
    author: str | None = None
    subagent: str | None = None


@dataclass(frozen=True, slots=True)
class Load:
    """An index measured on disk against the agent's load limit."""

    lines: int
    units: int
    cut_line: int | None
    """The first line on disk that does not load."""


@dataclass(frozen=True, slots=True)
class Note:
    """One Markdown file: a memory or an index."""

    file: str
    """Relative to its folder, with `/` between the parts."""
    path: Path
    """Where the text is, with symlinks followed."""
    frontmatter: Frontmatter
    body: Text
    modified: datetime
    date_source: DateSource
    is_index: bool = False
    load: Load | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class Shelf:
    """A folder, and what was read from it."""

    folder: Folder
    prefix: str
    """What its pages' paths start with below the project: empty, or ending in `/`."""
    notes: tuple[Note, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Holding:
    """All that is on disk for one project."""

    id: str
    name: str
    shelves: tuple[Shelf, ...]

    @property
    def aliases(self) -> frozenset[str]:
        """Every name by which a user or a link may call the project."""
        claims = [shelf.folder.claim for shelf in self.shelves]
        return frozenset(
            [self.id, self.name, *(name for c in claims for name in (c.slug, c.id, c.name))]
        )


@dataclass(frozen=True, slots=True)
class Library:
    holdings: tuple[Holding, ...]
    looked: tuple[Path, ...]
    """The sources, or the default places, whether they exist or not."""
    is_fallback: bool = False
    hints: tuple[str, ...] = ()
    """Lines for the terminal."""
