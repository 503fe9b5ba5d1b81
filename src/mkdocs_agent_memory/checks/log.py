"""What a build's log says of the findings."""

from collections.abc import Iterator
from itertools import groupby

from mkdocs_agent_memory.checks.health import Health, tally
from mkdocs_agent_memory.model.finding import reaches
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.view import View

MAX_PER_RULE = 25
_ALWAYS_LOGGED = ("frontmatter", "ambiguous-link")
"""These change what a page shows, so whoever builds should hear of them."""


def reading_lines(report: Report) -> Iterator[str]:
    """The notices and the skipped files, which are told even where no check runs."""
    yield from report.notices
    for left in dict.fromkeys(report.skipped):
        yield f"Skipped {left.folder}{left.file}: {left.reason}."


def log_lines(health: Health, view: View, report: Report) -> Iterator[tuple[bool, str]]:
    """True marks a line that is to fail `--strict`."""
    for line in reading_lines(report):
        yield False, line
    for (rule, severity), group in groupby(health.findings, lambda f: (f.rule, f.severity)):
        fails = reaches(severity, health.fail_on)
        if not (fails or rule in _ALWAYS_LOGGED):
            continue
        findings = list(group)
        for finding in findings[:MAX_PER_RULE]:
            place = finding.place
            yield fails, f"{place.folder}{place.file}:{finding.line}: {rule}: {finding.message}"
        if len(findings) > MAX_PER_RULE:
            yield fails, f"{rule}: and {len(findings) - MAX_PER_RULE:,} more."
    severities = [*(finding.severity for finding in health.findings), *health.unlisted]
    fails = any(reaches(severity, health.fail_on) for severity in set(severities))
    scope = " in published memory" if view.published else ""
    line = f"Checks: {tally(severities)}{scope}."
    line += f" `checks.fail_on` is {health.fail_on}." if fails else ""
    yield fails, line + (" `agent-memory check` lists them." if severities else "")
