"""What a rule is, and what it yields."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.finding import Evidence, Place, Severity
from mkdocs_agent_memory.model.view import Memory


class Fault(NamedTuple):
    """A finding, less what its rule says for all of them."""

    where: Memory | Place
    line: int
    message: str
    """Whatever it takes from a file goes through `Subject.quote`."""
    others: tuple[str, ...] = ()
    severity: Severity | None = None
    fix: str | None = None
    """Our own words alone, since the prompt gives it to an agent as an instruction."""
    evidence: tuple[Evidence, ...] = ()
    commit: str | None = None


Check = Callable[[Subject], Iterable[Fault]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    title: str
    reason: str
    fix: str
    check: Check
    """Yields the most pressing first."""
    names_hidden_files: bool
    """If so, a published site never gets its findings."""


def rule(
    name: str,
    severity: Severity,
    *,
    title: str,
    reason: str,
    fix: str,
    names_hidden_files: bool = False,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, title, reason, fix, check, names_hidden_files)
