"""What other pages say of the findings."""

from markupsafe import Markup

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.model.finding import Finding
from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.health.finding_index import ROUTE, FindingIndex, worded
from mkdocs_agent_memory.site.prose import line_fragment
from mkdocs_agent_memory.site.site import Site

MAX_ON_PAGE = 4


def on_memory(site: Site, memory: Memory) -> Markup | None:
    found = site.derived(FindingIndex).by_file.get(memory.key)
    if not found:
        return None
    more = f"{len(found) - MAX_ON_PAGE:,} more" if len(found) > MAX_ON_PAGE else ""
    route = site.derived(FindingIndex).route(found[-1][0].place.project)
    return _notice(site, memory, found, more, route)


def on_project(site: Site, project: Project) -> Markup | None:
    """What concerns its indexes, which have no page of their own, and a count of all."""
    ledger = site.derived(FindingIndex)
    findings = ledger.by_project.get(project.id)
    if not findings:
        return None
    indexes = {index.key for index in project.indexes}
    found = [(f, at) for at, f in enumerate(findings) if f.place.key in indexes]
    found = [(f, at) for f, at in found if f.rule != "index-truncated"]  # the meter says it
    summary = f"Health of this project: {tally(finding.severity for finding in findings)}"
    return _notice(site, project, found, summary, ledger.route(project.id), findings[0].severity)


def on_overview(site: Site) -> Markup | None:
    findings = site.health.findings
    if not findings:
        return None
    summary = f"Health: {tally(finding.severity for finding in findings)}"
    return _notice(site, "", [], summary, ROUTE, findings[0].severity)


def _notice(
    site: Site,
    at: Memory | Project | str,
    found: list[tuple[Finding, int]],
    more: str,
    more_route: str,
    severity: str | None = None,
) -> Markup:
    ledger = site.derived(FindingIndex)
    items = [
        (
            finding,
            _told(site, finding, at),
            ledger.url(finding.place.project, position),
            _line(site, finding, at),
        )
        for finding, position in found[:MAX_ON_PAGE]
    ]
    severity = severity or found[0][0].severity
    values = {"items": items, "more": more, "more_route": more_route, "severity": severity}
    return site.render("health-notice.html", at, **values)


def _line(site: Site, finding: Finding, at: Memory | Project | str) -> str:
    """The fragment of the finding's line, if that is on this page."""
    memory = at if isinstance(at, Memory) else site.view.files.get(finding.place.key or "")
    is_here = memory and memory.key == finding.place.key
    return line_fragment(site, memory, finding.line) if memory and is_here else ""


def _told(site: Site, finding: Finding, at: Memory | Project | str) -> Markup:
    """The message, as it reads on a page that may be another file's."""
    if not isinstance(at, Memory) or finding.place.key == at.key:
        return worded(finding.message)
    if finding.rule == "index-truncated":
        return Markup("Its index entry is past the load limit, so it is not loaded.")
    if finding.rule not in ("conflict", "duplicate") or not finding.place.key:
        return worded(finding.message)
    other = site.view.files[finding.place.key]
    verb = "Conflicts with" if finding.rule == "conflict" else "Has a near-copy:"
    elsewhere = (
        f" in {site.project(other).name}" if other.folder.project != at.folder.project else ""
    )
    link = Markup('{} <a href="{}" dir="auto">{}</a>{}.')
    return link.format(verb, site.root(at) + site.url(other), other.title, elsewhere)
