"""Show findings on the pages that they concern, with links to what each rests on."""

from collections.abc import Iterable

from markupsafe import Markup

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.core.report import SEVERITIES, Finding
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.html.lists import PAGE_SIZE, page_route
from mkdocs_agent_memory.site.labels import worded
from mkdocs_agent_memory.site.site import Site, macros
from mkdocs_agent_memory.sources.git import web_url

ROUTE = "health/"
TALLY = f"{ROUTE}tally.js"

_LINK = Markup(' <a class="am-cite" href="{}" title="{}" dir="auto">{}</a>')
_COMMIT = Markup(' <a class="am-cite" href="{}/commit/{}" rel="noopener noreferrer">{}</a>')

_MAX_ON_PAGE = 4


def health_route(site: Site, project: str) -> str:
    """Return the route of a project's own health page, or the site's if it has none."""
    return f"projects/{project}/health--all" if project in site.view.projects else ROUTE


def url_in(site: Site, route: str, position: int, anchor: str) -> str:
    """Return the URL of an anchor on the page that lists the finding at that position."""
    return f"{site.url(page_route(route, position // PAGE_SIZE + 1))}#{anchor}"


def is_pair(finding: Finding) -> bool:
    """Tell whether a finding is about two near-copies."""
    return finding.rule in ("conflict", "duplicate") and not finding.said


def counted(findings: Iterable[Finding]) -> str:
    """Count findings by severity, in words."""
    return tally(finding.severity for finding in findings)


def citations(site: Site, finding: Finding, root: str, about: Memory | None = None) -> Markup:
    """Link to a finding's evidence. Without the page's `root`, the links stay within the site.

    `about` is the file beside which the finding stands, whose name goes without saying.
    """
    links = Markup()
    for place, line, quote in finding.evidence:
        if file := file_links.file_at(site, place):
            url = root + file_links.line_url(site, file, line)
            label = f"line {line}" if file is about else f"{place.file}:{line}"
            links += _LINK.format(url, quote, label)
    project = site.view.projects.get(finding.place.project)
    if root and finding.commit and (host := web_url(project.remote if project else None)):
        links += _COMMIT.format(host, finding.commit, f"commit {finding.commit[:7]}")
    return links


def reviewed(site: Site, finding: Finding, root: str) -> Markup:
    """Render a finding from a review: who said it and when, and its quotes side by side."""
    quotes = [
        (f"{place.file}:{line}", root + file_links.line_url(site, file, line), text)
        for place, line, text in finding.evidence
        if (file := file_links.file_at(site, place))
    ]
    return Markup(macros("reviewed.html").finding(finding, quotes))


def worst(findings: Iterable[Finding]) -> str:
    return min((finding.severity for finding in findings), key=SEVERITIES.index)


def memory_notice(site: Site, file: Memory) -> Markup | None:
    every = site.findings.by_file.get(file.key, ())
    if not (found := [pair for pair in every if pair[0].rule != "marked-wrong"]):  # it has a banner
        return None
    more = f"{len(found) - _MAX_ON_PAGE:,} more" if len(found) > _MAX_ON_PAGE else ""
    route = health_route(site, found[-1][0].place.project)
    return _notice(site, file, found, more, route, worst(finding for finding, _ in found))


def project_notice(site: Site, project: Project) -> Markup | None:
    """Show the findings of a project's indexes, which have no pages, and a count of all."""
    findings = site.findings.by_project.get(project.id)
    if not findings:
        return None
    indexes = {index.key for index in project.indexes}
    found = [(f, at) for at, f in enumerate(findings) if f.place.key in indexes]
    found = [(f, at) for f, at in found if f.rule != "index-truncated"]  # the meter says it
    summary = f"Health of this project: {counted(findings)}"
    return _notice(site, project, found, summary, health_route(site, project.id), worst(findings))


def on_overview(site: Site) -> Markup | None:
    """Count the findings. In the local view a script does, so the first page waits for no check."""
    link, root = Markup('<p class="am-quiet"><a href="{}"{}>Health{}</a></p>'), site.root("")
    if not site.view.published:
        source = Markup(' data-am-tally="{}"').format(root + site.file_url(TALLY))
        return link.format(root + site.url(ROUTE), source, "")
    counts = counted(site.findings.all)
    return link.format(root + site.url(ROUTE), "", f": {counts}") if site.findings.all else None


def next_step(site: Site, finding: Finding, position: int) -> tuple[str, str]:
    """Return the label and URL of a link to the finding's line, or else to its health page."""
    file = file_links.file_at(site, finding.place)
    has_links = is_pair(finding) or finding.said
    if file and not has_links and "#" in (url := file_links.line_url(site, file, finding.line)):
        return f"Show line {finding.line}", url
    route = health_route(site, finding.place.project)
    is_among_others = route == ROUTE and len(site.findings.by_project) > 1
    anchor = f"am-finding-{position + 1}"
    url = site.url(ROUTE) if is_among_others else url_in(site, route, position, anchor)
    return "Compare" if is_pair(finding) else "Details", url


def told(site: Site, finding: Finding, about: Memory | None, root: str) -> Markup:
    """Word a finding, with its links, as it reads beside one of the files that it affects."""
    if finding.said:
        return reviewed(site, finding, root)
    other = file_links.file_at(site, finding.place)
    if about and other and other is not about:
        if finding.rule == "index-truncated":
            return Markup("Its index entry is past the load limit: never loaded.")
        if is_pair(finding):
            verb = "Conflicts with" if finding.rule == "conflict" else "Has a near-copy:"
            is_elsewhere = other.folder.project != about.folder.project
            elsewhere = f" in {site.project(other).name}" if is_elsewhere else ""
            link = Markup('{} <a href="{}" dir="auto">{}</a>{}.')
            return link.format(verb, root + site.url(other), other.title, elsewhere)
    return worded(finding.message) + citations(site, finding, root, about)


def _notice(
    site: Site,
    at: Memory | Project,
    found: list[tuple[Finding, int]],
    more: str,
    more_route: str,
    severity: str,
) -> Markup:
    items = []
    for finding, position in found[:_MAX_ON_PAGE]:
        file = file_links.file_at(site, finding.place)
        page_of = at if isinstance(at, Memory) else file
        editor = file and file_links.editor_url(site, file, finding.line)
        link = next_step(site, finding, position)
        items.append((finding, told(site, finding, page_of, site.root(at)), editor, link))
    values = {"items": items, "more": more, "more_route": more_route, "severity": severity}
    return site.render("health-notice.html", at, **values)
