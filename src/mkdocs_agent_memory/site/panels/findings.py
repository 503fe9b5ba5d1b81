"""Show findings on the pages that they concern, with links to what each rests on."""

from collections import defaultdict
from collections.abc import Iterable

from markupsafe import Markup, escape

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.core.report import SEVERITIES, Finding
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.html.lists import ListPage
from mkdocs_agent_memory.site.site import Site, macros
from mkdocs_agent_memory.sources.git import web_url

ROUTE = "health/"
TALLY = f"{ROUTE}tally.js"
PAGE_SIZE = 100

_LINK = Markup(' <a class="am-cite" href="{}" title="{}" dir="auto">{}</a>')
_COMMIT = Markup(' <a class="am-cite" href="{}/commit/{}" rel="noopener noreferrer">{}</a>')

_MAX_ON_PAGE = 4


class FindingIndex:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.folders = {
            folder.key: folder for p in site.view.projects.values() for folder in p.folders
        }
        self.by_project: dict[str, list[Finding]] = {}
        """The project with the worst finding comes first."""
        self.by_file: dict[str, list[tuple[Finding, int]]] = defaultdict(list)
        """Each finding with its position among those of its project."""
        for finding in site.health.findings:
            own = self.by_project.setdefault(finding.place.project, [])
            for key in filter(None, (finding.place.key, *finding.others)):
                self.by_file[key].append((finding, len(own)))
            own.append(finding)

    def route(self, project: str) -> str:
        """Return the route of a project's own health page."""
        return project_route(project) if project in self._site.view.projects else ROUTE

    def url(self, project: str, position: int) -> str:
        route = self.route(project)
        if route == ROUTE and len(self.by_project) > 1:
            return self._site.url(ROUTE)
        return url_in(self._site, route, position, f"am-finding-{position + 1}")


def project_route(project: str) -> str:
    return f"projects/{project}/health--all"


def url_in(site: Site, route: str, position: int, anchor: str) -> str:
    """Return the URL of an anchor on the page that lists the finding at that position."""
    page = ListPage((), 1, 1, route).route_of(position // PAGE_SIZE + 1)
    return f"{site.url(page)}#{anchor}"


def is_pair(finding: Finding) -> bool:
    """Tell whether a finding is about two near-copies."""
    return finding.rule in ("conflict", "duplicate") and not finding.said


def counted(findings: Iterable[Finding]) -> str:
    """Count findings by severity, in words."""
    return tally(finding.severity for finding in findings)


def worded(message: str) -> Markup:
    """Render a message as HTML, with what is between backticks as code."""
    pieces = enumerate(map(escape, message.split("`")))
    return Markup("".join(f'<code dir="auto">{p}</code>' if n % 2 else p for n, p in pieces))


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
    assert finding.said
    quotes = [
        (f"{place.file}:{line}", root + file_links.line_url(site, file, line), text)
        for place, line, text in finding.evidence
        if (file := file_links.file_at(site, place))
    ]
    said, macro = finding.said, macros("reviewed.html").finding
    return Markup(macro(finding.rule, finding.severity, said, worded(said.words), quotes))


def worst(findings: Iterable[Finding]) -> str:
    return min((finding.severity for finding in findings), key=SEVERITIES.index)


def memory_notice(site: Site, file: Memory) -> Markup | None:
    every = site.derived(FindingIndex).by_file.get(file.key, ())
    if not (found := [pair for pair in every if pair[0].rule != "marked-wrong"]):  # it has a banner
        return None
    more = f"{len(found) - _MAX_ON_PAGE:,} more" if len(found) > _MAX_ON_PAGE else ""
    route = site.derived(FindingIndex).route(found[-1][0].place.project)
    return _notice(site, file, found, more, route, worst(finding for finding, _ in found))


def project_notice(site: Site, project: Project) -> Markup | None:
    """Show the findings of a project's indexes, which have no pages, and a count of all."""
    finding_index = site.derived(FindingIndex)
    findings = finding_index.by_project.get(project.id)
    if not findings:
        return None
    indexes = {index.key for index in project.indexes}
    found = [(f, at) for at, f in enumerate(findings) if f.place.key in indexes]
    found = [(f, at) for f, at in found if f.rule != "index-truncated"]  # the meter says it
    summary = f"Health of this project: {counted(findings)}"
    return _notice(site, project, found, summary, finding_index.route(project.id), worst(findings))


def on_overview(site: Site) -> Markup | None:
    """Count the findings. In the local view a script does, so the first page waits for no check."""
    link, root = Markup('<p class="am-quiet"><a href="{}"{}>Health{}</a></p>'), site.root("")
    if not site.view.published:
        source = Markup(' data-am-tally="{}"').format(root + site.file_url(TALLY))
        return link.format(root + site.url(ROUTE), source, "")
    counts = counted(site.health.findings)
    return link.format(root + site.url(ROUTE), "", f": {counts}") if site.health.findings else None


def next_step(site: Site, finding: Finding, position: int) -> tuple[str, str]:
    """Return the label and URL of a link to the finding's line, or else to its health page."""
    file = file_links.file_at(site, finding.place)
    has_links = is_pair(finding) or finding.said
    if file and not has_links and "#" in (url := file_links.line_url(site, file, finding.line)):
        return f"Show line {finding.line}", url
    url = site.derived(FindingIndex).url(finding.place.project, position)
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
    return site.render("health-notice.html", at, worded=worded, **values)
