"""`agent-memory search`."""

from collections.abc import Sequence

import click

from mkdocs_agent_memory.cli.common import format_option, say, say_json, source_option
from mkdocs_agent_memory.cli.searched import Searched, projects_called, searched, site_option
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.search import hits
from mkdocs_agent_memory.search.built import BuiltSite


@click.command()
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@source_option
@site_option
@click.option("--project", metavar="NAME", help="Only this project: its id or name.")
@click.option("--type", "kind", metavar="TYPE", help="Also `untyped`, `index` or `instructions`.")
@click.option("--limit", type=click.IntRange(min=1), default=10, metavar="N", help="Default: 10.")
@format_option
def search(
    query: Sequence[str],
    more_sources: Sequence[str],
    site: str | None,
    project: str | None,
    kind: str | None,
    limit: int,
    output_format: str,
) -> None:
    """Find memories by a question or by words, in the order of the site's search."""
    if not (text := " ".join(query).strip()):
        raise click.UsageError("The query is empty.")
    where = searched(more_sources, site, published=False)
    index = where.index()
    answer = hits.search(index, text, projects_called(where, index, project), kind, limit)
    for typed, meant in answer.corrected.items():
        say(f"Corrected “{typed}” to “{meant}”.", err=True)
    if output_format == "json":
        say_json(hits=[hit.as_json() for hit in answer.hits])
        return
    for hit in answer.hits:
        _print(hit, where)
    if answer.hits:
        say(f"Showed {len(answer.hits):,} of {count(answer.total, 'result')}.", err=True)
    else:
        say("No results." if index.rows else "There is no memory to search.", err=True)


def _print(hit: hits.SearchHit, where: Searched) -> None:
    page = hit.page
    remarks = ["not published"] if hit.facets.withheld else []
    if page.status:
        remarks.append(
            f"{page.status}, see {page.successor.file}" if page.successor else page.status
        )
    say(page.title + "".join(f"  ({remark})" for remark in remarks))
    say(f"  {hit.facets.project}/{page.file}")
    if isinstance(where, BuiltSite) and not hit.facets.withheld:
        say(f"  {where.place(page.markdown)}")
    say(f"  {hit.excerpt}")
    say()
