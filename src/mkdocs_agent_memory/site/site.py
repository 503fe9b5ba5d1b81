"""What every page is made with: the view, the URLs and the templates."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import methodcaller
from typing import Any, TypeVar, TypeVarTuple
from urllib.parse import quote, unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mkdocs_agent_memory.audit.summary import overview
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.document import Mention
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.view import Folder, Memory, Project
from mkdocs_agent_memory.history import History
from mkdocs_agent_memory.instructions.contexts import Instruction
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.privacy.withholding import HOLDS
from mkdocs_agent_memory.reviews.current import Reviews
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.outputs import Content, MenuItem

T = TypeVar("T")
Args = TypeVarTuple("Args")

ASSETS = "assets/agent-memory"


class Findings:
    """What the checks and the reviews found, the worst first."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.all = tuple(findings)
        self.by_project: dict[str, list[Finding]] = {}
        """The project with the worst finding comes first."""
        self.by_file: dict[str, list[tuple[Finding, int]]] = defaultdict(list)
        """Each finding with its position among those of its project."""
        for finding in self.all:
            own = self.by_project.setdefault(finding.place.project, [])
            for key in filter(None, (finding.place.key, *finding.others)):
                self.by_file[key].append((finding, len(own)))
            own.append(finding)


class Site:
    def __init__(
        self,
        build: Build,
        cache: Cache = NO_CACHE,
        *,
        directory_urls: bool = True,
        site_url: str = "",
        uncollected: str = "",
    ) -> None:
        """Keep only what has passed the privacy stage, so a page has no raw text to leak."""
        self.view, self.contexts = build.view, build.contexts
        self._past, self.checking = build.past, build.checking
        self._reviewing = build.reviewing
        self.words, self.similar = build.words, build.similar
        self.settings = settings = build.settings
        self.audit = (
            None if build.view.published else overview(build.review, build.answers, build.report)
        )
        self.is_all_withheld = bool(build.report.withheld) and not build.view.projects
        """Then even the path of a source may name what is withheld."""
        self.is_held = any(left.reason in HOLDS for left in build.report.withheld)
        self.uncollected = uncollected
        """In a team's clone, what the audit would ask of this machine's own memory."""
        self.cache = cache
        self.site_url = site_url
        self.base_url = site_url and site_url.rstrip("/") + "/"
        self._directory_urls = directory_urls
        self._mount = f"{settings.mount}/" if settings.mount else ""
        self._derived: dict[object, Any] = {}
        self._urls: dict[str, str] = {}
        self._roots: dict[Memory | Project | str, str] = {}

    @property
    def history(self) -> History:
        return self._past.result().history

    @property
    def reviews(self) -> Reviews:
        return self._reviewing.result()

    @functools.cached_property
    def findings(self) -> Findings:
        """Return the findings. A published site does not say which files hold credentials."""
        found = self.checking.result().findings
        return Findings(one for one in found if one.rule != "secret" or not self.view.published)

    @functools.cached_property
    def folders(self) -> dict[str, Folder]:
        return {folder.key: folder for p in self.view.projects.values() for folder in p.folders}

    def derived(self, make: Callable[["Site", *Args], T], *args: *Args) -> T:
        """Return `make(site, *args)`, worked out once however many pages need it."""
        key = make, args
        if (result := self._derived.get(key)) is None:
            result = self._derived[key] = make(self, *args)
        return result

    @staticmethod
    def route(of: Memory | Project) -> str:
        if isinstance(of, Project):
            return f"projects/{of.id}/"
        return f"projects/{of.folder.project}/" if of.is_index else f"projects/{of.key}"

    def project(self, memory: Memory) -> Project:
        return self.view.projects[memory.folder.project]

    def instructions(self, project: Project) -> Mapping[str, Instruction]:
        """Return a project's instruction files by their path, the general ones first."""
        return self.contexts.projects[project.id].instructions

    def mention_url(self, memory: Memory, mention: Mention) -> str | None:
        return self._past.result().mentions.get(memory.folder.project, {}).get(mention)

    def path(self, path: str) -> str:
        """Turn a path below the mount into one relative to the site's root."""
        return self._mount + path

    def url(self, to: Memory | Project | str) -> str:
        """Return the URL of a page or a route, relative to the site's root."""
        route = to if isinstance(to, str) else self.route(to)
        if (url := self._urls.get(route)) is None:
            url = quote(self.path(route))
            if route and not route.endswith("/"):
                url += "/" if self._directory_urls else ".html"
            elif not self._directory_urls:
                url += "index.html"
            self._urls[route] = url
        return url

    def page_path(self, route: str) -> str:
        """Return the path below the mount of a page's HTML file."""
        path = unquote(self.url(route)).removeprefix(self._mount)
        return path if path.endswith(".html") else f"{path}index.html"

    def file_url(self, path: str) -> str:
        return quote(self.path(path))

    def root(self, of: Memory | Project | str) -> str:
        """Return the relative way from a page to the site's root, so that any sub-path works."""
        if (root := self._roots.get(of)) is None:
            root = self._roots[of] = "../" * self.url(of).count("/") or "./"
        return root

    def render(self, template: str, at: Memory | Project | str, **values: object) -> Markup:
        """Fill a template for the page `at`. It also gets `site` and `root`."""
        return Markup(
            templates().get_template(template).render({"root": self.root(at)} | values, site=self)
        )

    def planned(
        self, template: str, route: str, sidebar: MenuItem | None = None, **values: object
    ) -> Callable[[], Content]:
        """Return what makes a page that is one template, with no table of contents."""
        return lambda: Content(self.render(template, route, **values), sidebar=sidebar)


@functools.cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("mkdocs_agent_memory.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        count=count,
        day=labels.day,
        iso=methodcaller("isoformat"),
        type_label=labels.type_label,
        folder=labels.folder_label,
        worded=labels.worded,
    )
    environment.globals["holds"] = HOLDS
    environment.globals["ui"] = environment.get_template("ui.html").module
    return environment


@functools.cache
def macros(template: str) -> Any:
    """Return a template's macros, each of which costs a fraction of a whole render."""
    return templates().get_template(template).module
