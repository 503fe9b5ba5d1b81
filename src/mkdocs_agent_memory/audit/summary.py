"""What a build, `collect` and `export` say of all that is held. It names no value."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mkdocs_agent_memory.audit.answers import Answers
from mkdocs_agent_memory.audit.review import Review
from mkdocs_agent_memory.audit.values import DistinctValue
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.approvals import GUESSED
from mkdocs_agent_memory.privacy.withholding import NOT_UTF8, UNCHOSEN

_RUN = "Run `agent-memory audit` to review."


def counted(number: int, kind: str) -> str:
    return count(number, kind, kind + ("es" if kind.endswith("s") else "s"))


def by_kind(values: Iterable[DistinctValue]) -> str:
    """Such as "2 possible passwords, 1 IP address"."""
    return ", ".join(counted(n, kind) for kind, n in Counter(v.kind for v in values).items())


def left(review: Review, answers: Answers) -> str:
    """Count what the audit would ask, as in "2 projects, 1 IP address". Empty for nothing."""
    projects = len(review.unanswered(answers))
    parts = (count(projects, "project") if projects else "", by_kind(review.pending(answers)))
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
    if values := by_kind(value for value in review.pending(answers) if value.kind != GUESSED):
        yield f"Masked until approved: {values}. {_RUN}"
