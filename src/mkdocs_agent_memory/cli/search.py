"""`agent-memory search`, and what it and `mcp` look in: the sources, or a built site."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import choose_projects, say, say_err, say_json, setup_for
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.plugin.config_file import find_setup
from mkdocs_agent_memory.search import ranking
from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.search.layout import Record, Shown
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.site import for_agents
from mkdocs_agent_memory.site.briefing import person
from mkdocs_agent_memory.site.search import records
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.discover import check_sources
from mkdocs_agent_memory.team.choosing import team_folder


class _LiveSources:
    """The sources, read again for each use, so that what has become private is gone at once."""

    def __init__(self, sources: Sequence[str], *, published: bool) -> None:
        self._sources, self._published = sources, published
        self._cache = Cache()
        check_sources(setup_for(sources).settings())
        self._indexed: tuple[list[Record], Index] | None = None
        self.aliases: Mapping[str, frozenset[str]] = {}

    def index(self) -> Index:
        """Return the index of the sources as they are now."""
        from mkdocs_agent_memory.search.index import index_files  # numpy is slow to import

        setup = find_setup(self._sources)
        # Sample memory would reach an agent without the banner that says so.
        settings = replace(setup.settings(), fallback=())
        # `recall` tells agents to name a team folder, and they must not get what it withholds.
        published = self._published or bool(self._sources and team_folder(settings))
        self._cache.start_build()
        build = pipeline.run(
            settings,
            published=published,
            stages=["instructions"],
            cache=self._cache,
            as_build=True,
        )
        self.aliases = build.judgement.aliases()
        self._site = Site(build, self._cache, directory_urls=setup.directory_urls())
        found = list(records(self._site).values())
        if not self._indexed or self._indexed[0] != found:
            files = index_files(found, published=published)
            self._indexed = found, Index(files.__getitem__)
        return self._indexed[1]

    def read(self, path: str) -> bytes:
        """Return a Markdown file of the last index."""
        text = next(file.make() for file in for_agents.emit(self._site) if file.path == path)
        return str(text).encode(errors="replace")


Searched = _LiveSources | BuiltSite


def searched(sources: Sequence[str], site: str | None, *, published: bool) -> Searched:
    if sources and site is not None:
        raise click.UsageError("Give --source or --site, not both.")
    return _LiveSources(sources, published=published) if site is None else BuiltSite(site)


def projects_called(where: Searched, index: Index, name: str | None) -> set[str]:
    """Return the ids of the index's projects that have this id, name or slug. None means all."""
    aliases = where.aliases if isinstance(where, _LiveSources) else {}
    names = {id_: aliases.get(id_, frozenset()) | {own} for id_, own in index.projects.items()}
    return choose_projects(names, name)


class _TakesFlags(click.Command):
    """Reads a flag that is none of its options, such as `--no-verify`, as a word of the query."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = {name for param in self.get_params(ctx) for name in param.opts if name[0] == "-"}
        for at, arg in enumerate(takewhile("--".__ne__, args)):
            is_value = at > 0 and args[at - 1] in own
            if arg.startswith("-") and arg.partition("=")[0] not in own and not is_value:
                say_err(f"“{arg}” is no option of this command, so it is searched for.")
                args[at] = f" {arg}"
        return super().parse_args(ctx, args)


@click.command(cls=_TakesFlags)
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@flags.source
@flags.site
@click.option("--project", metavar="NAME", help="Only this project: its id or name.")
@click.option("--type", "kind", metavar="TYPE", help="Also `untyped`, `index` or `instructions`.")
@click.option("--topic", metavar="TOPIC", help="Only memories whose abstract has this topic.")
@click.option("--limit", type=click.IntRange(min=1), default=10, metavar="N", help="Default: 10.")
@flags.output_format()
def search(
    query: Sequence[str],
    sources: Sequence[str],
    site: str | None,
    project: str | None,
    kind: str | None,
    topic: str | None,
    limit: int,
    output_format: str,
) -> None:
    """Find memories by a question or by words, in the order of the site's search."""
    if not (text := " ".join(query).strip()):
        raise click.UsageError("The query is empty.")
    where = searched(sources, site, published=False)
    index = where.index()
    answer = ranking.search(index, text, projects_called(where, index, project), kind, limit, topic)
    for typed, meant in answer.corrected.items():
        say_err(f"Corrected “{typed}” to “{meant}”.")
    if output_format == "json":
        say_json(hits=[hit.as_json() for hit in answer.hits])
        return
    for hit in answer.hits:
        _print(hit, where)
    if answer.hits:
        say_err(f"Showed {len(answer.hits):,} of {count(answer.total, 'result')}.")
    else:
        say_err("No results." if index.rows else "There is no memory to search.")


def _print(hit: ranking.SearchHit, where: Searched) -> None:
    page = hit.page
    remarks = ["not published"] if hit.facets.withheld else []
    if page.status:
        remarks.append(
            f"{page.status}, see {page.successor.file}" if page.successor else page.status
        )
    say(page.title + "".join(f"  ({remark})" for remark in remarks))
    say(f"  {_full_name(hit)}")
    if isinstance(where, BuiltSite) and not hit.facets.withheld:
        say(f"  {where.place(page.markdown)}")
    if page.summary:
        say(f"  {page.summary} (model-written)")
    say(f"  {hit.excerpt}")
    for remark in _reviewed(page):
        say(f"  {remark}".rstrip())
    say("")


def _full_name(hit: ranking.SearchHit) -> str:
    """Name a hit as `list` does. Its folder's key is what its Markdown path has before the file."""
    file, parts = hit.page.file, hit.page.markdown.split("/")
    is_memory = hit.facets.type != "instructions"
    folder = parts[2 : -1 - file.count("/")] if is_memory else []
    if hit.facets.author and not folder:  # a first index, which is part of its project's file
        folder = [f"by--{person(hit.facets.author)}"]
    return "/".join((hit.facets.project, *folder, file))


def _reviewed(page: Shown) -> Iterator[str]:
    if said := page.verdict:
        who_and_when = ", ".join(filter(None, (said["by"], said["date"])))
        verb = "Confirmed" if said["verdict"] == "ok" else "Marked wrong"
        yield f"{verb} ({who_and_when}) {said['note']}"
    for said in page.findings:
        yield f"Model-written {said['rule']} ({said['by']}, {said['date']}) {said['why']}"
