"""Run the rules."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mkdocs_agent_memory.checks.rule import Rule
from mkdocs_agent_memory.checks.rules import BY_AGENT, RULES
from mkdocs_agent_memory.checks.rules.old import today
from mkdocs_agent_memory.checks.subject import Subject, place_of
from mkdocs_agent_memory.context.contexts import Contexts
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.finding import SEVERITIES, Finding, Severity
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.settings import Checking, Settings
from mkdocs_agent_memory.model.view import View
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.judging import Judgement
from mkdocs_agent_memory.search.similar import Similar
from mkdocs_agent_memory.workers import Task


@dataclass(frozen=True, slots=True)
class Health:
    findings: tuple[Finding, ...] = ()
    """Worst first. They tell of nothing that the view hides."""
    unlisted: tuple[Severity, ...] = ()
    """One for each finding that would name a hidden file. For the log alone."""
    fail_on: str | None = None


def run_checks(
    judgement: Judgement,
    view: View,
    contexts: Contexts,
    report: Report,
    settings: Settings,
    similar: Task[Similar],
    cache: Cache,
) -> Health:
    checking = settings.checking
    subject = Subject(judgement, view, contexts, report, settings, similar, cache)
    findings: list[Finding] = []
    unlisted: list[Severity] = []
    for rule in RULES.values():
        if rule.name in checking.disable:
            continue
        if rule.names_hidden_files and view.published:
            unlisted += (finding.severity for finding in _findings(rule, subject))
        else:
            findings += _findings(rule, subject)
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return Health(tuple(findings), tuple(unlisted), checking.fail_on)


def tally(severities: Iterable[Severity]) -> str:
    """Such as "1 error, 2 warnings, 3 info"."""
    numbers = Counter(severities)
    words = (count(numbers[s], s, s if s == "info" else None) for s in SEVERITIES if numbers[s])
    return ", ".join(words) or "no findings"


def _findings(rule: Rule, subject: Subject) -> Iterator[Finding]:
    for fault in dict.fromkeys(rule.check(subject)):
        if not subject.is_silenced(rule.name, place := place_of(fault.where)):
            yield Finding(
                rule.name,
                fault.severity or rule.severity,
                place,
                fault.line,
                fault.message,
                fault.fix or rule.fix,
                fault.others,
                fault.evidence,
                fault.commit,
            )


def validate(checking: Checking) -> None:
    """Refuse options that the checks cannot run with."""
    today()
    for option, names in (("disable", checking.disable), ("silence", checking.silence)):
        for name in names:
            if name not in RULES and name not in BY_AGENT:
                near = difflib.get_close_matches(name, RULES, n=1)
                fix = f"Did you mean '{near[0]}'?" if near else f"The rules are {', '.join(RULES)}."
                raise UserError(f"option 'checks.{option}': Unknown rule '{name}'. {fix}")
    if checking.old_after_days < 1:
        raise UserError(
            "option 'checks.old_after_days': Expected 1 or more. To turn the rule off, "
            "list 'old' under 'checks.disable'."
        )
