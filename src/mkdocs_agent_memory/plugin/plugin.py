"""The MkDocs plugin: read the sources, pass them through the privacy stage, and make the site."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import click
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from mkdocs_agent_memory import checks, history
from mkdocs_agent_memory.gathering import gather
from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.plugin import host
from mkdocs_agent_memory.plugin.navigation import Menu
from mkdocs_agent_memory.plugin.options import Options, parse_options, to_settings
from mkdocs_agent_memory.plugin.pages import MemoryPage, asset_file, page_file
from mkdocs_agent_memory.plugin.searching import Search
from mkdocs_agent_memory.plugin.watcher import Watcher
from mkdocs_agent_memory.privacy import report
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.site import build, outputs
from mkdocs_agent_memory.site.chrome import Chrome
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.discover import check_sources, discover, refuse_overlap
from mkdocs_agent_memory.sources.library import read_library
from mkdocs_agent_memory.sources.survey import survey

log = logging.getLogger("mkdocs.plugins.agent_memory")


class Refusal(Abort):
    """One line and no traceback, from a build and from a rebuild under `serve` alike."""

    def __init__(self, message: str) -> None:
        super().__init__(f"Error: {report.printable(message)}")

    def show(self, *args: object, **kwargs: object) -> None:
        click.echo(self.message, err=True)


class AgentMemoryPlugin(BasePlugin[Options]):
    def __init__(self) -> None:
        self._is_serving = self._is_local = self._is_dirty = False
        self._search = Search(serving=False)
        self._watcher: Watcher | None = None
        self._urls: dict[str, bool] = {}

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self.config = parse_options(options, config_file_path)
        except UserError as error:
            raise Refusal(str(error)) from None
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """`serve --clean` arrives as "build", which makes it the preview of the published site."""
        self._is_serving = self._is_local = command == "serve"
        self._is_dirty = dirty
        self._search = Search(serving=self._is_serving)

    def on_config(self, config: MkDocsConfig) -> None:
        # Never back to local: the server keeps its first address when mkdocs.yml changes.
        self._is_local &= host.is_loopback(config.dev_addr.host)
        self._settings = to_settings(self.config)
        host.use_local_fonts(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """All that can be refused is, here, before MkDocs empties `site_dir`."""
        settings = self._settings
        if self._is_serving:
            memo.start_round()
        if self._watcher:
            self._watcher.settings = settings
            self._watcher.wake()
        else:  # a running server outlives a source that is gone for a moment
            check_sources(settings)
        self._discovery = discover(settings)
        refuse_overlap(Path(config.site_dir), self._discovery, "site_dir")
        host.refuse_taken_mount(config, settings.mount, self._discovery)
        if not self._watcher:
            self._surveyed = survey(self._discovery)
        library = read_library(self._discovery, settings)
        if self._is_serving:
            for line in history.record(library, settings):
                log.info("agent-memory: %s", report.printable(line))
        screen = Screen(library, settings.policy, published=not self._is_local)
        self._report = screen.report
        self._site = Site(
            gather(screen, settings),
            settings,
            directory_urls=config.use_directory_urls,
            site_url=config.site_url or "",
        )
        self._search.start(self._site)
        if self._is_dirty:
            host.remove_old_output(config, settings.mount)

    @event_priority(100)  # before any other plugin can read memory that lies under docs_dir
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        site = self._site
        host.drop_raw_memory(files, config, self._discovery)
        made = list(build.outputs(site))
        pages = [(o, page_file(site, o, config)) for o in made if isinstance(o, outputs.Page)]
        assets = [asset_file(site, o, config) for o in made if isinstance(o, outputs.Asset)]
        host.add_files(files, [*(file for _, file in pages), *assets])
        host.add_home_page(files, site, config)
        self._pages = [MemoryPage(page, file, config) for page, file in pages]
        # Left to MkDocs for now, which then keeps the title that `nav` gives the overview.
        self._pages[0].file.page = None

    @event_priority(-50)  # after plugins that rebuild the navigation
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._pages[0].file.page = self._pages[0]
        self._menu = Menu(self._site, nav, self._pages)
        bundle = quote(self._search.bundle(self._site))
        self._chrome = Chrome(self._site, bundle, host_has_search=host.has_search(config))

    @event_priority(-100)  # after the host's search has taken the title and description
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, MemoryPage):
            page.reveal()
            self._menu.show(page)

    @event_priority(100)  # before a minifier changes the theme's markup
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        self._menu.hide()
        return self._chrome.add(output, get_relative_url(".", page.url))

    @event_priority(100)
    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output
        return self._chrome.add(output, urlsplit(config.site_url or "/").path)

    @event_priority(-50)  # after the host's search has written its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._search.finish(self._site, config.site_dir)
        if self._is_dirty:
            self._urls = dict.fromkeys(self._urls, False) | {p.url: True for p in self._pages}
            host.prune_search_index(config, self._urls)
        view = self._site.view
        # At INFO unless the user asked, because a warning would fail `--strict` over one bad file.
        for fails, line in checks.log_lines(self._site.health, view, self._report):
            level = logging.WARNING if fails else logging.INFO
            log.log(level, "agent-memory: %s", report.printable(line))
        for line in report.summary(view, self._report):
            log.info("agent-memory: %s", report.printable(line))

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        self._watcher = Watcher(self._settings, self._surveyed, server.observer)
        server.watch(str(self._watcher.trigger))
        self._watcher.start()

    def on_build_error(self, *, error: Exception) -> None:
        self._search.cancel()
        if isinstance(error, UserError):
            raise Refusal(f"agent-memory: {error}") from None

    def on_shutdown(self) -> None:
        memo.stop()
        self._search.cancel()
        if self._watcher:
            self._watcher.stop()
