"""The findings, sorted by where they are shown."""

from collections import defaultdict

from markupsafe import Markup, escape

from mkdocs_agent_memory.model.finding import Finding
from mkdocs_agent_memory.site.paging import ListPage
from mkdocs_agent_memory.site.site import Site

ROUTE = "health/"
TALLY = f"{ROUTE}tally.js"
PAGE_SIZE = 100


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
        """The route of a project's own health page."""
        return project_route(project) if project in self._site.view.projects else ROUTE

    def url(self, project: str, position: int) -> str:
        route = self.route(project)
        if route == ROUTE and len(self.by_project) > 1:
            return self._site.url(ROUTE)
        return url_in(self._site, route, position, f"am-finding-{position + 1}")


def project_route(project: str) -> str:
    return f"projects/{project}/health--all"


def url_in(site: Site, route: str, position: int, anchor: str) -> str:
    """The URL of an anchor on the page that lists the finding at that position."""
    page = ListPage((), 1, 1, route).route_of(position // PAGE_SIZE + 1)
    return f"{site.url(page)}#{anchor}"


def worded(message: str) -> Markup:
    """The message as HTML, with what is between backticks as code."""
    pieces = enumerate(map(escape, message.split("`")))
    return Markup("".join(f'<code dir="auto">{p}</code>' if n % 2 else p for n, p in pieces))
