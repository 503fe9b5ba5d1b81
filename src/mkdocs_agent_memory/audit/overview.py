"""A review without its values, which is all that the local site is given."""

from typing import NamedTuple

from mkdocs_agent_memory.audit.answers import Answer, Answers
from mkdocs_agent_memory.audit.projects import ProjectState
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.values import ValuePlace, ValueState
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.view import Memory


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


def _line(answers: list[Answer]) -> int | None:
    return min((answer.line for answer in answers), default=None)
