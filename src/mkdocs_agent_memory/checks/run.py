"""Validate the options of the checks, run the rules, and log what they found."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from mkdocs_agent_memory.checks.rule import Rule, Subject
from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.checks.rules.reviews import raised_by_agents
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.report import SEVERITIES, Finding, Place, Report, Severity, reaches
from mkdocs_agent_memory.core.settings import Checking
from mkdocs_agent_memory.core.view import View
from mkdocs_agent_memory.sources.dates import now

REVIEWED: tuple[str, Severity] = ("reviews", "warning")

_MAX_PER_RULE = 25
_ALWAYS_LOGGED = ("frontmatter", "ambiguous-link")
"""These change what a page shows, so whoever builds should hear of them."""


@dataclass(frozen=True, slots=True)
class Health:
    findings: tuple[Finding, ...] = ()
    """The most pressing first. They tell of nothing that the view hides."""
    unlisted: tuple[Severity, ...] = ()
    """One for each finding that would name a hidden file. For the log alone."""
    fail_on: str | None = None


def run_checks(subject: Subject) -> Health:
    checking, view = subject.settings.checking, subject.view
    findings: list[Finding] = []
    unlisted: list[Severity] = []
    for rule in RULES.values():
        if rule.name in checking.disable:
            continue
        if rule.names_hidden_files and view.published:
            unlisted += (finding.severity for finding in _findings(rule, subject))
        else:
            findings += _findings(rule, subject)
    return Health(_in_order(findings), tuple(unlisted), checking.fail_on)


def section_of(finding: Finding) -> tuple[str, str]:
    """Name the list that a finding belongs in. What reviews found shares one, but for `promote`."""
    is_reviewed = finding.said and finding.rule != "promote"
    return REVIEWED if is_reviewed else (finding.rule, finding.severity)


def _in_order(findings: list[Finding]) -> tuple[Finding, ...]:
    """Put errors first, then what reviews found, by memory, and then the rest, by severity."""
    findings = sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
    by_memory: dict[Place, list[Finding]] = defaultdict(list)
    for finding in findings:
        if section_of(finding) == REVIEWED:
            by_memory[finding.place].append(finding)
    # A memory's first finding is its most misleading. Among equals, more findings come first.
    ranks = list(dict.fromkeys(finding.rule for finding in findings if finding.said))
    groups = sorted(by_memory.values(), key=lambda own: (ranks.index(own[0].rule), -len(own)))
    others = [finding for finding in findings if section_of(finding) != REVIEWED]
    errors = sum(finding.severity == "error" for finding in others)
    return (*others[:errors], *chain(*groups), *others[errors:])


def tally(severities: Iterable[Severity]) -> str:
    """Count findings by severity, as in "1 error, 2 warnings, 3 info"."""
    numbers = Counter(severities)
    words = (count(numbers[s], s, s if s == "info" else None) for s in SEVERITIES if numbers[s])
    return ", ".join(words) or "no findings"


def validate(checking: Checking) -> None:
    """Refuse options that the checks cannot run with."""
    now()
    for option, names in (("disable", checking.disable), ("silence", checking.silence)):
        for name in names:
            if name not in RULES:
                near = difflib.get_close_matches(name, RULES, n=1)
                fix = f"Did you mean '{near[0]}'?" if near else f"The rules are {', '.join(RULES)}."
                raise UserError(f"option 'checks.{option}': Unknown rule '{name}'. {fix}")
    if checking.old_after_days < 1:
        raise UserError(
            "option 'checks.old_after_days': Expected 1 or more. To turn the rule off, "
            "list 'old' under 'checks.disable'."
        )


def reading_lines(report: Report) -> Iterator[str]:
    """Yield the notices and the skipped files, which are logged even where no check runs."""
    yield from report.notices
    for left in dict.fromkeys(report.skipped):
        yield f"Skipped {left.folder}{left.file}: {left.reason}."


def log_lines(health: Health, view: View, report: Report) -> Iterator[tuple[bool, str]]:
    """Yield each line for a build's log, with whether it is to fail `--strict`."""
    for line in reading_lines(report):
        yield False, line
    for (rule, severity), group in groupby(health.findings, lambda f: (f.rule, f.severity)):
        fails = reaches(severity, health.fail_on)
        if not (fails or rule in _ALWAYS_LOGGED):
            continue
        findings = list(group)
        for finding in findings[:_MAX_PER_RULE]:
            place = finding.place
            yield fails, f"{place.folder}{place.file}:{finding.line}: {rule}: {finding.message}"
        if len(findings) > _MAX_PER_RULE:
            yield fails, f"{rule}: and {len(findings) - _MAX_PER_RULE:,} more."
    severities = [*(finding.severity for finding in health.findings), *health.unlisted]
    fails = any(reaches(severity, health.fail_on) for severity in set(severities))
    scope = " in published memory" if view.published else ""
    line = f"Checks: {tally(severities)}{scope}."
    line += f" `checks.fail_on` is {health.fail_on}." if fails else ""
    yield fails, line + (" `agent-memory check` lists them." if severities else "")


def _findings(rule: Rule, subject: Subject) -> Iterator[Finding]:
    by_code = rule.check(subject) if rule.check else ()
    for fault in dict.fromkeys(chain(by_code, raised_by_agents(subject, rule.name))):
        if not subject.is_silenced(rule.name, place := subject.place(fault.where)):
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
                fault.said,
            )
