"""History after the privacy stage: all that an output may be given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.view import Memory

Kind = Literal["added", "changed", "renamed", "deleted"]
Basis = Literal["git", "snapshot", "unrecorded", "date"]
"""`unrecorded` is on disk alone so far. With `date`, nothing is known of what came before."""


class Change(NamedTuple):
    kind: Kind
    when: datetime
    basis: Basis
    author: str | None
    memory: Memory
    """As it is now. Of one that is gone, only the place, title and type may be shown."""
    is_gone: bool
    seed: str
    """Unique, and the same in every build. It may hold an old name, so show only a hash."""
    old_file: str | None = None
    texts: tuple[str, str] | None = None
    """Before and after, where they may be shown."""


@dataclass(frozen=True, slots=True)
class History:
    changes: tuple[Change, ...] = ()
    """Newest first."""
    by_key: Mapping[str, list[Change]] = field(default_factory=dict)
    """Of each file that is in the view, newest first."""
    has_diffs: bool = False
    notices: tuple[str, ...] = ()
    """What is missing from this history, and why."""
    report: Report = field(default_factory=Report)
