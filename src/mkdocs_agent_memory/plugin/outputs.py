"""Hand one build's pages and files to MkDocs, or write them."""

import os
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_build_date

from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.urls import disk_name
from mkdocs_agent_memory.plugin import frames, host
from mkdocs_agent_memory.plugin.pages import MemoryPage, Menu
from mkdocs_agent_memory.search.layout import FOLDER as SEARCH_INDEX
from mkdocs_agent_memory.site import build
from mkdocs_agent_memory.site.html.chrome import Chrome
from mkdocs_agent_memory.site.outputs import Asset, Output, Page
from mkdocs_agent_memory.site.search import search_index
from mkdocs_agent_memory.site.site import Site


class _OwnFile(File):
    """A file that we write. MkDocs knows of it so that the host's pages can link to it."""

    def is_documentation_page(self) -> bool:
        return False

    def copy_file(self, dirty: bool = False) -> None:
        pass


class Outputs:
    """MkDocs renders the pages where a plugin or an override must see them. We write the rest."""

    def __init__(self, site: Site, config: MkDocsConfig, *, on_request: bool) -> None:
        self._site, self._config = site, config
        self.chrome = Chrome(site, host_has_search=bool(host.search_plugins(config)))
        self._unwritten: dict[str, Callable[[], str | bytes]] = {}
        self._late = build.late_outputs(site)
        self._index = workers.Task(self._write_index)
        self._frames: workers.Task[frames.Frames]
        can_frame = frames.applies(config)
        if not on_request and workers.pays(site.view.files):
            self._start_workers()
        listed = [*build.outputs(site), *(() if on_request and can_frame else self._late)]
        self._assets = [one for one in listed if isinstance(one, Asset)]
        pages = [one for one in listed if isinstance(one, Page)]
        self._pages = [
            (one, self._page_file(one, _OwnFile if can_frame else File)) for one in pages
        ]
        self._framed = self._pages if can_frame else []
        self._themed = [
            MemoryPage(page, file, config)
            for page, file in self._pages
            if page.in_menu or not can_frame
        ]
        self._plan([*self._assets, *(page for page, _ in self._framed)])

    def _start_workers(self) -> None:
        """Fork each long task as soon as what it shares with the pages is there."""
        self._site.words.result()
        self._index.start()
        self._site.similar.result()
        if any(project.repository for project in self._site.view.projects.values()):
            self._site.checking.start()  # without git they are quick, and a fork costs memory

    def add_files(self, files: Files) -> None:
        paths = [self._site.path(asset.path) for asset in self._assets]
        # `Files` is keyed by source path, and a page has that of the Markdown beside it.
        assets = [self._file(_OwnFile, path, path) for path in paths if not path.endswith(".md")]
        self.files = [*(file for _, file in self._pages), *assets]
        host.add_files(files, self.files)
        # Left to MkDocs for now, which then keeps the title that `nav` gives the overview.
        self._themed[0].file.page = None

    def keep_as_written(self) -> None:
        """Let a further build into the same folder link to the pages, and not write them again."""
        self._pages = [(page, self._page_file(page, _OwnFile)) for page, _ in self._pages]
        self._themed = [MemoryPage(p, file, self._config) for p, file in self._pages if p.in_menu]

    def add_menu(self, nav: Navigation) -> None:
        self._themed[0].file.page = self._themed[0]
        self._nav, self.menu = nav, Menu(self._site, nav, self._themed)

    def use_theme(self, env: Environment) -> None:
        arguments = (self._site, self._config, env, self._nav, self.menu, self.chrome)
        self._frames = workers.Task(partial(frames.Frames, *arguments))

    def write_all(self) -> None:
        """Write all that MkDocs does not, on every core."""
        if self._framed:
            self._frames.result()  # once, and not in each worker
        workers.run_all(self._write, list(self._unwritten.items()))
        self._index.result()

    def write(self, path: str) -> None:
        """Write the file or the folder's page at `path`, if it is ours and is not there yet."""
        if os.path.isfile(Path(self._config.site_dir, disk_name(path))):
            return
        paths = (path, f"{path}/index.html")
        if path.startswith(self._site.path(f"{SEARCH_INDEX}/")):
            self._plan(self._site.derived(search_index))
        elif self._unwritten.keys().isdisjoint(paths):
            self._plan(self._late)
        for one in self._unwritten.keys() & paths:
            self._write(one, self._unwritten[one])
            del self._unwritten[one]

    def _plan(self, outputs: Iterable[Output]) -> None:
        for one in outputs:
            if isinstance(one, Asset):
                self._unwritten[self._site.path(one.path)] = one.make
            else:
                self._unwritten[self._path(one)] = partial(self._html, one)

    def _html(self, page: Page) -> str:
        if not page.in_menu:
            return self._frames.result().html(page)
        in_menu = next(one for one in self._themed if one.made is page)
        return self._frames.result().themed(in_menu, self._site.url)

    def _write_index(self) -> None:
        for file in search_index(self._site):
            self._write(self._site.path(file.path), file.make)

    def _write(self, path: str, make: Callable[[], str | bytes]) -> None:
        content = make()
        data = content.encode(errors="xmlcharrefreplace") if isinstance(content, str) else content
        file = Path(self._config.site_dir, disk_name(path))
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            file.write_bytes(data)
        except OSError:
            file.unlink(missing_ok=True)  # or `serve` would give out a part of it
            raise

    def tell_host_search(self) -> None:
        """Show the site's own search the pages that MkDocs does not render."""
        for plugin in host.search_plugins(self._config):
            for made, file in self._framed:
                if made.findable:
                    page = MemoryPage(made, copy(file), self._config)
                    page.read_source(self._config)
                    page.render(self._config, Files([]))
                    plugin.on_page_context({}, page=page, config=self._config, nav=self._nav)  # type: ignore[typeddict-item]

    def more_for_sitemap(self) -> list[Any]:
        """Make as much of a File and its Page as the sitemap reads. Real ones take far longer."""
        base, today = self._site.base_url, get_build_date()
        return [
            SimpleNamespace(
                page=SimpleNamespace(
                    is_link=False,
                    abs_url=None,
                    canonical_url=base + file.url.removeprefix("./"),
                    update_date=today,
                )
            )
            for _, file in (self._framed if base else ())
        ]

    def urls(self) -> list[str]:
        return [file.url for _, file in self._pages]

    def _path(self, page: Page) -> str:
        return self._site.path(self._site.page_path(page.route))

    def _page_file(self, page: Page, kind: type[File]) -> File:
        route = page.route
        name = f"{route}.md" if route and not route.endswith("/") else f"{route}index.md"
        file = self._file(kind, self._site.path(name), disk_name(self._path(page)))
        file.url = self._site.url(route) or "./"
        return file

    def _file(self, kind: type[File], source: str, path: str) -> File:
        file = kind.generated(self._config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        file.dest_uri = path
        return file
