"""What a run found and what it left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.view import Memory, View


@dataclass(frozen=True, slots=True)
class Occurrence:
    """It holds the value, so it is for a terminal alone and never enters a view."""

    kind: str
    is_certain: bool
    line: int | None
    """None in the frontmatter or the file's name."""
    context: str
    """A digest of the plain words of its line, which no masked value has a part in."""
    before: str = field(repr=False)
    value: str = field(repr=False)
    after: str = field(repr=False)
    """`before` and `after` are the rest of the line, with certain secrets masked."""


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


class Said(NamedTuple):
    """Who raised a finding that no rule did, and in what words. They are masked and bounded."""

    by: str
    day: date
    words: str
    id: str | None = None
    """Of an agent's finding, by which a person dismisses it."""
    edit: str = ""
    """What the agent proposes."""

    @property
    def is_model(self) -> bool:
        return self.id is not None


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
    said: Said | None = None
    """Set if it comes from the reviews folder."""


def reaches(severity: Severity, threshold: str | None) -> bool:
    """Tell whether it is at least that severe. Nothing reaches a threshold that is no severity."""
    return threshold in SEVERITIES[SEVERITIES.index(severity) :]


class Omitted(NamedTuple):
    """A file that is not published. Credentials in its name are masked."""

    project: str
    """Empty, as is `folder`, where a source does not say. Then `file` is relative to the source."""
    folder: str
    file: str
    reason: str
    root: Path | None = None
    """As in `Place`."""

    def record(self) -> dict[str, str]:
        """Return it as the commands' JSON has it."""
        return {"project": self.project, "file": self.file, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class Report:
    """Each stage returns its own, and the pipeline adds them up."""

    withheld: tuple[Omitted, ...] = ()
    skipped: tuple[Omitted, ...] = ()
    notices: tuple[str, ...] = ()
    instructions: tuple[Memory, ...] = ()
    """The instruction files of the repositories that a build reads."""
    occurrences: tuple[tuple[str, tuple[Occurrence, ...]], ...] = ()
    """What was found in each instruction file, by its key."""
    reminders: tuple[str, ...] = ()
    """What the summary says of the audit."""
    ignored: tuple[Omitted, ...] = ()
    """Markdown in a memory folder that is not memory, such as session logs."""

    def __add__(self, other: "Report") -> "Report":
        return Report(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def summary(view: View, report: Report) -> Iterator[str]:
    sizes = {
        project.name: sum(not memory.withheld for memory in project.memories)
        for project in view.projects.values()
        if project.changed
        or not all(memory.withheld for memory in (*project.indexes, *project.memories))
    }
    verb = "Published" if view.published else "A build would publish"
    listed = ", ".join(f"{name} ({size:,})" for name, size in sizes.items())
    memories = count(sum(sizes.values()), "memory", "memories")
    if instructions := sum(not file.withheld for file in report.instructions):
        memories += f" and {count(instructions, 'instruction file')}"
    yield f"{verb} {memories} in {count(len(sizes), 'project')}{': ' if sizes else ''}{listed}."
    reasons = Counter(left.reason for left in report.withheld)
    why = ", ".join(f"{number:,} for {reason}" for reason, number in reasons.most_common())
    files = [*view.files.values(), *report.instructions]
    passages = sum(memory.passages for memory in files)
    masked = sum(len(memory.masked) for memory in files)
    yield (
        f"Withheld {count(len(report.withheld), 'file')}{f' ({why})' if why else ''} and "
        f"{count(passages, 'private passage')}. Masked {count(masked, 'secret')}. "
        f"Skipped {count(len(report.skipped), 'file')}."
    )
    if report.ignored:
        number = count(len(report.ignored), "file")
        yield f"Did not read {number}, such as logs or copies. `agent-memory list` says why."
    yield from report.reminders
