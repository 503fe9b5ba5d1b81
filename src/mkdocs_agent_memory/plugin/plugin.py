"""The MkDocs plugin: run the pipeline, and hand its pages to MkDocs."""

import errno
import logging
import os
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import click
from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.templates import TemplateContext

from mkdocs_agent_memory import checks, pipeline
from mkdocs_agent_memory.audit.projects import Choice
from mkdocs_agent_memory.audit.summary import left
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UserError, printable
from mkdocs_agent_memory.core.report import Report, summary
from mkdocs_agent_memory.plugin import garbage, host, site_dir
from mkdocs_agent_memory.plugin.config_mistakes import refuse_mistakes
from mkdocs_agent_memory.plugin.on_request import OnRequest
from mkdocs_agent_memory.plugin.options import Options, parse_options, to_settings
from mkdocs_agent_memory.plugin.outputs import Outputs
from mkdocs_agent_memory.plugin.pages import MemoryPage
from mkdocs_agent_memory.plugin.progress import progress
from mkdocs_agent_memory.plugin.serving import prepare_server, reload_error_pages
from mkdocs_agent_memory.plugin.templates import speed_up
from mkdocs_agent_memory.plugin.watcher import Watcher, ask_for_rebuild, survey_all
from mkdocs_agent_memory.site.html.chrome import with_offers
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.discover import check_sources, discover, refuse_overlap
from mkdocs_agent_memory.team.choosing import own_build, refuse_unread_team, team_folder

log = logging.getLogger("mkdocs.plugins.agent_memory")

_HOW_TO_CHOOSE = (
    "To choose, list projects under `include` in mkdocs.yml, or set `audit: audit.txt` there and "
    "run `agent-memory audit`."
)


class Refusal(Abort):
    """One line and no traceback, from a build and from a rebuild under `serve` alike."""

    def __init__(self, message: str) -> None:
        super().__init__(f"Error: {printable(message)}")

    def show(self, *args: object, **kwargs: object) -> None:
        click.echo(self.message, err=True)


class AgentMemoryPlugin(BasePlugin[Options]):
    def __init__(self) -> None:
        self._is_serving = self._is_local = self._is_dirty = False
        self._choice: Choice | None = None
        self._on_request: OnRequest | None = None
        self._cache = Cache(keeps=False)
        self._watcher: Watcher | None = None
        self._urls: dict[str, bool] = {}
        self._foreign: set[str] = set()
        self._stamps: dict[Path, Hashable] = {}
        """What `serve` watches in repositories, as it was when it was read."""
        self._outputs: Outputs
        self._has_started = self._has_built = False
        self._builds = 0
        """Under way. mkdocs-static-i18n builds each further language inside the first build."""

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            if config_file_path and os.path.isfile(config_file_path):
                refuse_mistakes(Path(config_file_path))
            self.config = parse_options(options, config_file_path)
        except UserError as error:
            raise Refusal(str(error)) from None
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """Note the command. `serve --clean` arrives as "build", and so shows the published site."""
        self._is_serving = self._is_local = command == "serve"
        self._is_dirty = dirty
        self._choice = Choice(_HOW_TO_CHOOSE) if command == "gh-deploy" else None
        self._cache = Cache(keeps=self._is_serving)

    def on_config(self, config: MkDocsConfig) -> None:
        # Never back to local: the server keeps its first address when mkdocs.yml changes.
        self._is_local &= host.is_loopback(config.dev_addr.host)
        if not self._has_started:
            server = prepare_server(is_local=self._is_local)
            self._on_request = OnRequest(server) if server and self._is_serving else None
            self._has_started = True
        self._settings = to_settings(self.config)
        host.use_local_fonts(config)
        speed_up(config.theme)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Run the pipeline, and refuse all that can be refused before MkDocs empties `site_dir`."""
        self._builds += 1
        if self._builds > 1:
            return
        if self._has_built and not self._on_request:
            garbage.collect()
        garbage.pause()
        settings = self._settings
        self._cache.start_build()
        if self._watcher:
            self._watcher.follow(settings)
        else:  # a running server outlives a source that is gone for a moment
            check_sources(settings)
        self._discovery = discover(settings)
        refuse_overlap(Path(config.site_dir), self._discovery, "site_dir")
        if not self._is_local:
            refuse_unread_team(settings, Path(config.config_file_path))
        host.refuse_taken_mount(config, settings.mount, self._discovery)
        if not self._watcher:
            self._surveyed = survey_all(settings, self._discovery)
        with progress("Reading memory"):
            self._build = pipeline.run(
                settings,
                published=not self._is_local,
                cache=self._cache,
                discovery=self._discovery,
                snapshot=self._is_serving,
                choose=lambda _: self._choice,
            )
            if self._on_request:
                tasks = self._build.snapshot, self._build.past, self._build.similar
                self._on_request.run_beside(*(task.result for task in tasks))
            self._build.remember(Path(config.config_file_path))
            self._site = Site(
                self._build,
                self._cache,
                directory_urls=config.use_directory_urls,
                site_url=config.site_url or "",
                uncollected=self._uncollected(),
            )
        if self._is_dirty:
            self._foreign = site_dir.foreign_files(Path(config.site_dir))
            host.remove_old_output(config, settings.mount)

    def _uncollected(self) -> str:
        """Count what the audit would ask of this machine's memory, in a team's clone."""
        if not (self._is_local and (team := team_folder(self._settings))):
            return ""
        answers = self._build.answers
        return left(own_build(self._settings, team, answers, self._cache).review, answers)

    @event_priority(100)  # before any other plugin can read memory that lies under docs_dir
    def _add_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if not self._is_dirty:
            site_dir.forget_files(Path(config.site_dir))
        dropped = host.drop_raw_memory(files, config, self._discovery, self._build.contexts.private)
        for name in map(self._build.judgement.cleaner.file, dropped):
            log.info(
                "agent-memory: The page %s is left out of the site: an instruction file imports "
                "it, and it holds a secret or private text, which MkDocs would publish.",
                printable(name),
            )
        if self._builds > 1:
            self._outputs.keep_as_written()
        else:
            with progress(f"Checking {len(self._site.view.files):,} files"):
                self._outputs = Outputs(self._site, config, on_request=bool(self._on_request))
        self._outputs.add_files(files)

    @event_priority(-99)  # mkdocs-static-i18n runs at -100, and takes every file for one on disk
    def _step_aside(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._aside = host.take_out(files, self._outputs.files)

    @event_priority(-101)
    def _step_back(self, files: Files, /, *, config: MkDocsConfig) -> None:
        host.add_files(files, self._aside)
        if self._builds == 1:
            host.add_home_page(files, self._site, config)

    on_files = CombinedEvent(_add_files, _step_aside, _step_back)

    @event_priority(-200)  # after plugins that rebuild the navigation
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._outputs.add_menu(nav)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._builds > 1:
            return
        self._outputs.use_theme(env)
        self._outputs.tell_host_search()
        if not self._on_request:
            with progress(f"Making the pages of {len(self._site.view.files):,} files"):
                self._outputs.write_all()

    def on_template_context(
        self, context: TemplateContext, /, *, template_name: str, config: MkDocsConfig
    ) -> None:
        if template_name == "sitemap.xml":
            context["pages"] = [*context["pages"], *self._outputs.more_for_sitemap()]

    @event_priority(-100)  # after the host's search has taken the title and description
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, MemoryPage):
            self._outputs.menu.show(page, page.made.make(), self._site.url)

    @event_priority(100)  # before a minifier changes the theme's markup
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        self._outputs.menu.hide()
        return self._outputs.chrome.add(output, get_relative_url(".", page.url))

    @event_priority(100)
    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output
        root = urlsplit(config.site_url or "/").path
        return self._outputs.chrome.add(with_offers(self._site, output, root), root)

    @event_priority(-50)  # after the host's search has written its index
    def _finish(self, *, config: MkDocsConfig) -> None:
        if self._builds > 1:
            return
        if self._is_dirty:
            self._urls = dict.fromkeys(self._urls, False) | dict.fromkeys(
                self._outputs.urls(), True
            )
            host.prune_search_index(config, self._urls)
        if self._on_request:
            self._on_request.offer(self._outputs.write, self._finish_checks)
        else:
            self._finish_checks()
            garbage.resume()
        for line in summary(self._build.view, self._build.report):
            log.info("agent-memory: %s", printable(line))
        self._has_built = True

    def _finish_checks(self) -> None:
        """Wait for the history and the checks, and log what they found."""
        build = self._build
        report = build.report + build.history.report + Report(notices=(*build.reviews.notices,))
        self._stamps = {**build.contexts.stamps, **build.history.stamps}
        if self._watcher:
            self._watcher.look_at(self._stamps)
        # At INFO unless the user asked, because a warning would fail `--strict` over one bad file.
        for fails, line in checks.log_lines(build.health, build.view, report):
            level = logging.WARNING if fails else logging.INFO
            log.log(level, "agent-memory: %s", printable(line))

    @event_priority(-200)  # after every other plugin has written its files
    def _list_files(self, *, config: MkDocsConfig) -> None:
        """Tell a later `agent-memory build` which files it may delete."""
        self._builds -= 1
        if not self._is_serving and not self._builds:
            site_dir.list_files(Path(config.site_dir), but=self._foreign)

    on_post_build = CombinedEvent(_finish, _list_files)

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        # MkDocs waits 0.1 s for changes to stop, which our watcher and its own polling have done.
        server.build_delay = 0.005
        reload_error_pages(server)
        self._watcher = Watcher(self._settings, self._surveyed, partial(ask_for_rebuild, server))
        self._watcher.look_at(self._stamps)

    def on_build_error(self, *, error: Exception) -> None:
        self._builds = 0
        garbage.collect()
        if isinstance(error, UserError):
            raise Refusal(f"agent-memory: {error}") from None
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EROFS, errno.EDQUOT):
            raise Refusal(f"The site cannot be written: {error.strerror}.") from None

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
