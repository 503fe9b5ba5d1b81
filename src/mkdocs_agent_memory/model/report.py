"""What a run left out. It names withheld files, so it is for the terminal alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple

from mkdocs_agent_memory.model.occurrence import Occurrence
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.model.wording import count


class Omitted(NamedTuple):
    """A file that is not published. Credentials in its name are masked."""

    project: str
    """Empty, as is `folder`, where a source does not say. Then `file` is relative to the source."""
    folder: str
    file: str
    reason: str

    def record(self) -> dict[str, str]:
        """As the commands' JSON has it."""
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
