"""What every page is made with: the view, the URLs and the templates."""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mkdocs_agent_memory.gathering import Gathered
from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.site import labels

T = TypeVar("T")

ASSETS = "assets/agent-memory"


class Site:
    def __init__(
        self,
        gathered: Gathered,
        settings: Settings,
        *,
        directory_urls: bool = True,
        site_url: str = "",
    ) -> None:
        self.view, self.history, self.contexts, self.health = gathered
        self.settings = settings
        self.site_url = site_url
        self._directory_urls = directory_urls
        self._mount = f"{settings.mount}/" if settings.mount else ""
        self._derived: dict[Callable[[Site], Any], Any] = {}
        self._urls: dict[str, str] = {}
        self._roots: dict[Memory | Project | str, str] = {}
        self._bases: dict[Memory, Hashable] = {}
        view = self.view
        self._token = memo.token(
            (settings.mount, directory_urls, view.published, view.is_fallback, view.looked),
            *(
                (p.id, p.name, p.remote, *(index.key for index in p.indexes))
                for p in view.projects.values()
            ),
        )

    def basis(self, memory: Memory) -> Hashable:
        """A key for `memo`. It changes with the memory, those it links to, and the URLs."""
        if (basis := self._bases.get(memory)) is None:
            targets = [target for prose in memory.prose() for target in prose.targets]
            linked = [self.view.files.get(key) for target in targets for key in target.keys]
            basis = self._bases[memory] = memo.token(self._token, memory, *linked)
        return basis

    def derived(self, make: Callable[["Site"], T]) -> T:
        """`make(site)`, worked out once however many pages need it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: T = self._derived[make]
        return result

    @staticmethod
    def route(of: Memory | Project) -> str:
        if isinstance(of, Project):
            return f"projects/{of.id}/"
        return f"projects/{of.folder.project}/" if of.is_index else f"projects/{of.key}"

    def project(self, memory: Memory) -> Project:
        return self.view.projects[memory.folder.project]

    def path(self, path: str) -> str:
        """Of a file below the mount, relative to the site's root."""
        return self._mount + path

    def url(self, to: Memory | Project | str) -> str:
        """Of a page or a route, relative to the site's root."""
        route = to if isinstance(to, str) else self.route(to)
        if (url := self._urls.get(route)) is None:
            url = quote(self.path(route))
            if route and not route.endswith("/"):
                url += "/" if self._directory_urls else ".html"
            elif not self._directory_urls:
                url += "index.html"
            self._urls[route] = url
        return url

    def file_url(self, path: str) -> str:
        return quote(self.path(path))

    def root(self, of: Memory | Project | str) -> str:
        """The way from a page to the site's root. Links are relative, so any sub-path works."""
        if (root := self._roots.get(of)) is None:
            root = self._roots[of] = "../" * self.url(of).count("/") or "./"
        return root

    def render(self, template: str, at: Memory | Project | str, **values: object) -> Markup:
        """Fill a template for the page `at`. It also gets `site` and `root`."""
        return Markup(
            templates().get_template(template).render(values, site=self, root=self.root(at))
        )


@cache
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
        iso=_iso,
        type_label=labels.type_label,
        folder=labels.folder_label,
    )
    environment.globals["ui"] = environment.get_template("ui.html").module
    return environment


def _iso(moment: datetime) -> str:
    return moment.isoformat()
