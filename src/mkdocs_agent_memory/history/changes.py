"""History after the privacy stage: all that an output may be given."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.view import Memory

Kind = Literal["added", "changed", "renamed", "deleted"]
Basis = Literal["git", "snapshot", "unrecorded", "date"]
"""`unrecorded` is on disk alone so far. With `date`, nothing is known of what came before."""


class Wording(NamedTuple):
    """The text of one version. All are empty where there is no file."""

    with_keys: str = ""
    description: str = ""
    body: str = ""

    @property
    def plain(self) -> str:
        """Join the description and the body, which read better where nothing is compared."""
        return f"{self.description}\n\n{self.body}".strip()


class Change(NamedTuple):
    kind: Kind
    when: datetime
    basis: Basis
    author: str | None
    memory: Memory
    """The memory as it is now. If it is gone, only its place, title and type may be shown."""
    is_gone: bool
    seed: str
    """Unique, and the same in every build. It may hold an old name, so show only a hash."""
    old_file: str | None = None
    old_folder: str | None = None
    """The project that had `old_file`, with any author or subagent, if it was in another folder."""
    wordings: tuple[Wording, Wording] | None = None
    """Before and after, where they may be shown."""
    masked_changed: bool = False
    """Whether a masked value was replaced, which no diff shows."""
    old_key: str | None = None
    """The key before a rename, if the old URL may lead to the new one."""
    commit: str = ""
    """Its hash, which no output shows."""

    @property
    def texts(self) -> tuple[str, str] | None:
        """Return the text before and after the change, for its diff."""
        if not self.wordings:
            return None
        before, after = self.wordings
        if self.kind in ("added", "deleted"):
            return before.plain, after.plain
        return before.with_keys, after.with_keys


class Origin(NamedTuple):
    """Where a tracked file is on its repository's host."""

    remote: str
    branch: str | None
    path: str | None
    """None where it holds what must not be shown, such as the slug of a local folder."""


@dataclass(frozen=True, slots=True)
class History:
    changes: tuple[Change, ...] = ()
    """Newest first."""
    by_key: Mapping[str, list[Change]] = field(default_factory=dict)
    """The changes of each file that is in the view, newest first."""
    has_diffs: bool = False
    notices: tuple[str, ...] = ()
    """What is missing from this history, and why."""
    report: Report = field(default_factory=Report)
    project_names: Mapping[str, str] = field(default_factory=dict)
    """By id. It has the view's projects, and those whose last memory was deleted."""
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """By key."""
    stamps: Mapping[Path, Hashable] = field(default_factory=dict, repr=False)
    """What a commit of the unrecorded changes would change. `serve` watches it."""
    cut: frozenset[str] = frozenset()
    """The keys of the files that have older changes than those listed."""
