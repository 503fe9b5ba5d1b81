"""What `search` and `mcp` look in: the sources, or a built site."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli.common import choose_projects, settings_for
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.plugin.config_file import find_setup
from mkdocs_agent_memory.search.built import BuiltSite
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.search.record import Record
from mkdocs_agent_memory.site import for_agents
from mkdocs_agent_memory.site.records import records
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.discover import check_sources

site_option = click.option(
    "--site",
    metavar="FOLDER_OR_URL",
    help="A built site, instead of sources. AGENT_MEMORY_HEADER may hold a header for its login.",
)


class LiveSources:
    """The sources, read again for each use, so that what has become private is gone at once."""

    def __init__(self, sources: Sequence[str], *, published: bool) -> None:
        self._sources, self._published = sources, published
        self._cache = Cache()
        check_sources(settings_for(sources))
        self._indexed: tuple[list[Record], Index] | None = None
        self.aliases: Mapping[str, frozenset[str]] = {}

    def index(self) -> Index:
        """Return the index of the sources as they are now."""
        from mkdocs_agent_memory.search.index import index_files  # numpy is slow to import

        setup = find_setup(self._sources)
        # Sample memory would reach an agent without the banner that says so.
        settings = replace(setup.settings(), fallback=())
        self._cache.start_build()
        build = pipeline.run(
            settings,
            published=self._published,
            stages=["instructions"],
            cache=self._cache,
            as_build=True,
        )
        self.aliases = build.judgement.aliases()
        self._site = Site(build, self._cache, directory_urls=setup.directory_urls())
        found = list(records(self._site).values())
        if not self._indexed or self._indexed[0] != found:
            files = index_files(found, published=self._published)
            self._indexed = found, Index(files.__getitem__)
        return self._indexed[1]

    def read(self, path: str) -> bytes:
        """Return a Markdown file of the last index."""
        text = next(file.make() for file in for_agents.emit(self._site) if file.path == path)
        return str(text).encode(errors="replace")


Searched = LiveSources | BuiltSite


def searched(sources: Sequence[str], site: str | None, *, published: bool) -> Searched:
    if sources and site is not None:
        raise click.UsageError("Give --source or --site, not both.")
    return LiveSources(sources, published=published) if site is None else BuiltSite(site)


def projects_called(where: Searched, index: Index, name: str | None) -> set[str]:
    """Return the ids of the index's projects that have this id, name or slug. None means all."""
    aliases = where.aliases if isinstance(where, LiveSources) else {}
    names = {id_: aliases.get(id_, frozenset()) | {own} for id_, own in index.projects.items()}
    return choose_projects(names, name)
