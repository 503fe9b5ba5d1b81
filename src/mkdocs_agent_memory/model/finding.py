"""Something in memory that a person may want to mend."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
"""Worst first."""


class Place(NamedTuple):
    """A file, by its masked name."""

    project: str
    folder: str
    """The key of its memory folder, or `<project>/` if it is in none."""
    file: str
    key: str | None = None
    """A memory's or an instruction file's. None for a file that has no page."""
    root: Path | None = None
    """What `file` is relative to, unless that is a memory folder. Never for a page."""


class Evidence(NamedTuple):
    """A passage of a memory, an index or an instruction file."""

    place: Place
    line: int
    """On disk."""
    quote: str
    """Plain text, masked, on one line and shortened."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    place: Place
    line: int
    """On disk, counted from 1. It is 1 for a finding about a whole file."""
    message: str
    """Plain text. What it quotes from memory is between backticks."""
    fix: str
    others: tuple[str, ...] = ()
    """The keys of the other files that it affects."""
    evidence: tuple[Evidence, ...] = ()
    """The passages that its message cites."""
    commit: str | None = None
    """The hash of the commit that its message cites."""


def reaches(severity: Severity, threshold: str | None) -> bool:
    """Whether it is at least that severe. Nothing reaches a threshold that is no severity."""
    return threshold in SEVERITIES[SEVERITIES.index(severity) :]
