"""Say what is held without naming a value: in a run's summary, and for the local site."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_agent_memory.audit.answers import Answer, Answers
from mkdocs_agent_memory.audit.projects import ProjectState
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.values import DistinctValue, ValuePlace, ValueState
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.privacy.sensitive import SENSITIVE
from mkdocs_agent_memory.privacy.values import GUESSED
from mkdocs_agent_memory.privacy.withholding import FLAGGED, NOT_UTF8, UNCHOSEN

_RUN = "Run `agent-memory audit` to review."


class ProjectRow(NamedTuple):
    project: str
    """Its id on the site."""
    state: ProjectState
    answer_line: int | None


class ValueRow(NamedTuple):
    kind: str
    state: ValueState
    places: tuple[ValuePlace, ...]
    answer_line: int | None


class Overview(NamedTuple):
    projects: list[ProjectRow]
    """One for each owner of a project. Empty without an audit."""
    unasked: int
    """How many projects the audit would ask about."""
    values: list[ValueRow]
    instructions: tuple[Memory, ...]
    """Those of the repositories that a build reads."""


def overview(review: Review, answers: Answers, report: Report) -> Overview:
    projects, values = [], []
    for project in review.projects:
        verdict, found = project.owned.verdict(answers)
        projects.append(ProjectRow(project.id, verdict, _line(found)))
    for value in review.values:
        state, found = value.verdict(answers)
        values.append(ValueRow(value.kind, state, value.places, _line(found)))
    return Overview(projects, len(review.unanswered(answers)), values, report.instructions)


def counted(number: int, kind: str) -> str:
    return count(number, kind, kind + ("es" if kind.endswith("s") else "s"))


def left(review: Review, answers: Answers) -> str:
    """Count what the audit would ask, as in "2 projects, 1 IP address". Empty for nothing."""
    projects = len(review.unanswered(answers))
    parts = (count(projects, "project") if projects else "", _by_kind(review.pending(answers)))
    return ", ".join(filter(None, parts))


def reminders(
    review: Review, answers: Answers, report: Report, advice: str | None
) -> Iterator[str]:
    """Name what is held, each time with what releases it. `advice` says how to choose projects."""
    if projects := dict.fromkeys(x.project for x in report.withheld if x.reason == UNCHOSEN):
        number = count(len(projects), "project")
        yield f"Held back {number} that nobody has chosen: {', '.join(projects)}. {advice or _RUN}"
    if files := [x.folder + x.file for x in report.withheld if x.reason == NOT_UTF8]:
        yield (
            f"Held back {count(len(files), 'file')} whose encoding had to be guessed: "
            f"{', '.join(files)}. Save each as UTF-8, or run `agent-memory audit` to approve it."
        )
    if files := [x.folder + x.file for x in report.withheld if x.reason == FLAGGED]:
        yield f"Held back {count(len(files), 'file')} for {FLAGGED}: {', '.join(files)}. {_RUN}"
    masked = (value for value in review.pending(answers) if value.kind not in (GUESSED, SENSITIVE))
    if values := _by_kind(masked):
        yield f"Masked until approved: {values}. {_RUN}"


def _line(answers: list[Answer]) -> int | None:
    return min((answer.line for answer in answers), default=None)


def _by_kind(values: Iterable[DistinctValue]) -> str:
    """Count values by kind, as in "2 possible passwords, 1 IP address"."""
    return ", ".join(counted(n, kind) for kind, n in Counter(v.kind for v in values).items())
