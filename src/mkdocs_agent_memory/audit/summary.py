"""What a build, `collect` and `export` say of the audit. It names no value and no file."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mkdocs_agent_memory.audit.answers import Answers
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.values import DistinctValue
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.approvals import DETAILS


def counted(number: int, kind: str) -> str:
    return count(number, kind, kind + ("es" if kind.endswith("s") else "s"))


def by_kind(values: Iterable[DistinctValue]) -> str:
    """Such as "2 possible passwords, 1 IP address"."""
    return ", ".join(counted(n, kind) for kind, n in Counter(v.kind for v in values).items())


def reminders(review: Review, answers: Answers | None) -> tuple[str, ...]:
    """`answers` is None where the option `audit` is not set."""
    said = list(_not_audited(review) if answers is None else _pending(review, answers))
    return (" ".join([*said, "Run `agent-memory audit` to review."]),) if said else ()


def _not_audited(review: Review) -> Iterator[str]:
    if details := by_kind(value for value in review.values if value.kind in DETAILS):
        yield f"Going out as written: {details}."
    if suspects := by_kind(value for value in review.values if value.kind not in DETAILS):
        yield f"Masked until approved: {suspects}."


def _pending(review: Review, answers: Answers) -> Iterator[str]:
    states = [(project.state(answers), project.name) for project in review.projects]
    if names := [name for state, name in states if state == "pending"]:
        yield f"Going out without having been asked about: {', '.join(names)}."
    if number := sum(state == "resembles" for state, _ in states):
        yield f"Withheld until asked about: {count(number, 'project')} like a withheld one."
    if values := by_kind(review.pending(answers)):
        yield f"Masked until approved: {values}."
