"""A review without its values, which is all that the local site is given."""

from typing import NamedTuple

from mkdocs_agent_memory.audit.answers import Answer, Answers
from mkdocs_agent_memory.audit.projects import ProjectState
from mkdocs_agent_memory.audit.review import UNANSWERED, Review
from mkdocs_agent_memory.audit.values import ValuePlace, ValueState
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.privacy.approvals import DETAILS


class ProjectRow(NamedTuple):
    state: ProjectState
    id: str
    answer_line: int | None

    @property
    def is_unanswered(self) -> bool:
        return self.state in UNANSWERED


class ValueRow(NamedTuple):
    kind: str
    state: ValueState
    """Without an audit, a personal detail counts as approved."""
    places: tuple[ValuePlace, ...]
    answer_line: int | None


class Overview(NamedTuple):
    projects: dict[str, ProjectRow]
    """By the project's id. Empty without an audit."""
    values: list[ValueRow]
    instructions: tuple[Memory, ...]
    """Those of the repositories that a build reads."""


def overview(review: Review, answers: Answers | None, report: Report) -> Overview:
    given = answers or Answers()
    projects = {}
    for project in review.projects:
        verdict, found = project.keys.verdict(given)
        projects[project.id] = ProjectRow(verdict, project.keys.id, _line(found))
    values = []
    for value in review.values:
        state, found = value.verdict(given)
        if answers is None and value.kind in DETAILS:
            state = "approved"
        values.append(ValueRow(value.kind, state, value.places, _line(found)))
    return Overview(projects, values, report.instructions)


def _line(answers: list[Answer]) -> int | None:
    return min((answer.line for answer in answers), default=None)
