"""One build's outputs, on their way through MkDocs."""

import os
from collections.abc import Callable
from functools import partial
from operator import call
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_build_date

from mkdocs_agent_memory import workers
from mkdocs_agent_memory.plugin import frames, host
from mkdocs_agent_memory.plugin.navigation import Menu
from mkdocs_agent_memory.plugin.pages import MemoryPage
from mkdocs_agent_memory.plugin.writer import SiteWriter
from mkdocs_agent_memory.site import build
from mkdocs_agent_memory.site.chrome import Chrome
from mkdocs_agent_memory.site.outputs import Asset, Page, PlannedPage
from mkdocs_agent_memory.site.site import Site


class _OwnFile(File):
    """A file that we write. MkDocs knows of it so that the host's pages can link to it."""

    def is_documentation_page(self) -> bool:
        return False

    def copy_file(self, dirty: bool = False) -> None:
        pass


class Outputs:
    def __init__(self, site: Site, config: MkDocsConfig) -> None:
        self._site, self._config = site, config
        self.chrome = Chrome(site, host_has_search=bool(host.search_plugins(config)))
        made = list(build.outputs(site))
        pages = [_planned(output) for output in made if not isinstance(output, Asset)]
        can_frame = frames.applies(config)
        self._assets = [output for output in made if isinstance(output, Asset)]
        self._framed = [
            (page, self._page_file(page.outline, _OwnFile))
            for page in pages
            if can_frame and not page.outline.in_menu
        ]
        self._themed = [
            MemoryPage(make(), self._page_file(outline, File), config)
            for outline, make in pages
            if outline.in_menu or not can_frame
        ]

    def add_files(self, files: Files, writer: SiteWriter, *, keep: bool) -> None:
        """With `keep`, the next build reuses what this one writes."""
        site = self._site
        pages = [*(page.file for page in self._themed), *(file for _, file in self._framed)]
        paths = [site.path(asset.path) for asset in self._assets]
        # `Files` is keyed by source path, and a page has that of the Markdown beside it.
        assets = [self._file(_OwnFile, path, path) for path in paths if not path.endswith(".md")]
        host.add_files(files, [*pages, *assets])
        host.add_home_page(files, site, self._config)
        folders = [site.path(site.route(project)) for project in site.view.projects.values()]
        writer.bring_back({*paths, *(file.dest_uri for file in pages)}, folders if keep else [])
        # Left to MkDocs for now, which then keeps the title that `nav` gives the overview.
        self._themed[0].file.page = None

    def add_menu(self, nav: Navigation) -> None:
        self._themed[0].file.page = self._themed[0]
        self._nav, self.menu = nav, Menu(self._site, nav, self._themed)

    def write(self, env: Environment, writer: SiteWriter) -> None:
        """All that MkDocs does not write."""
        site, jobs = self._site, list[Callable[[], None]]()
        if self._framed:
            made = frames.Frames(site, self._config, env, self._nav, self.menu, self.chrome)
            jobs += (partial(self._write_page, *one, made, writer) for one in self._framed)
        for path, content in self._assets:
            if isinstance(content, bytes):
                writer.put(site.path(path), content)
            else:
                jobs.append(partial(writer.write, site.path(path), content, content.__str__))
        # `serve` must keep here what each file was made from.
        workers.run_all(call, [(job,) for job in jobs], in_workers=not site.cache.keeps)

    def _write_page(
        self, planned: PlannedPage, file: File, made: frames.Frames, writer: SiteWriter
    ) -> None:
        page = planned.make()
        made_from = (made.version, page, page.sidebar or self.menu.projects)
        writer.write(file.dest_uri, made_from, partial(made.html, page))

    def tell_host_search(self) -> None:
        """Of the pages that MkDocs does not render, and so does not show to it."""
        for plugin in host.search_plugins(self._config):
            for planned, file in self._framed:
                page = MemoryPage(planned.outline, file, self._config)
                page.read_source(self._config)
                page.render(self._config, Files([]))
                if page.made.findable:
                    plugin.on_page_context({}, page=page, config=self._config, nav=self._nav)  # type: ignore[typeddict-item]

    def more_for_sitemap(self) -> list[Any]:
        """As much of a File and its Page as the sitemap reads: real ones take far longer."""
        base, today = self._site.site_url.rstrip("/"), get_build_date()
        return [
            SimpleNamespace(
                page=SimpleNamespace(
                    is_link=False,
                    abs_url=None,
                    canonical_url=f"{base}/{file.url}",
                    update_date=today,
                )
            )
            for _, file in (self._framed if base else ())
        ]

    def urls(self) -> list[str]:
        return [*(page.url for page in self._themed), *(file.url for _, file in self._framed)]

    def _page_file(self, page: Page, kind: type[File]) -> File:
        route, url = page.route, self._site.url(page.route)
        name = f"{route}.md" if route and not route.endswith("/") else f"{route}index.md"
        path = unquote(url) if url.endswith(".html") else f"{unquote(url)}index.html"
        on_disk = os.fsdecode(path.encode())  # UTF-8 in any locale, as the URL is
        file = self._file(kind, self._site.path(name), on_disk)
        file.url = url or "./"
        return file

    def _file(self, kind: type[File], source: str, path: str) -> File:
        file = kind.generated(self._config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        file.dest_uri = path
        return file


def _planned(page: Page | PlannedPage) -> PlannedPage:
    return PlannedPage(page, lambda: page) if isinstance(page, Page) else page
