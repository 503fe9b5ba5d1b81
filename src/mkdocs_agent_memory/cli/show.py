"""`agent-memory show`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli.common import format_option, say, say_json, settings_for, takes_sources
from mkdocs_agent_memory.cli.records import place, record, remarks, standing, status
from mkdocs_agent_memory.links.resolver import Resolver, stem, without_suffix
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.view import Address, Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.site.labels import DATE_SOURCES, day, folder_label, type_of
from mkdocs_agent_memory.sources.walk import real

_MAX_CANDIDATES = 20


@click.command()
@click.argument("name")
@takes_sources
@format_option
def show(name: str, sources: Sequence[str], output_format: str) -> None:
    """Print one memory. NAME is PROJECT/NAME, a name as in a [[link]], or a file's path."""
    build = pipeline.run(
        settings_for(sources), published=False, stages=["instructions"], as_build=True
    )
    view, memory = build.view, _the_one(name, build)
    links = [place(view.files[key]) for key in view.links.get(memory.key, ())]
    backlinks = [place(found.source) for found in view.backlinks.get(memory.key, ())]
    body = memory.body.text.value
    if output_format == "json":
        more = {"extra": memory.extra, "links": links, "backlinks": backlinks, "body": body}
        say_json(memory=record(memory, view) | more)
        return
    facts = {
        "Title": memory.title,
        "Description": " ".join((memory.description or "").split()),
        "File": place(memory),
        "Type": "index" if memory.is_index else type_of(memory),
        "By": folder_label(memory.folder),
        "Tags": ", ".join(memory.tags),
        "Modified": f"{day(memory.modified)} {DATE_SOURCES[memory.date_source]}",
        "Status": status(memory) + remarks(memory),
        "Standing": standing(memory, view),
        "Links to": ", ".join(links),
        "Linked from": ", ".join(backlinks),
    }
    for label, value in facts.items():
        if value:
            say(f"{label + ':':13}{value}")
    for line in ("", *body.rstrip().split("\n")):
        say(line)


def _the_one(name: str, build: Build) -> Memory:
    files = [*build.view.files.values(), *build.report.instructions]
    found = _by_path(name, files) or _by_name(name, build)
    if len(found) == 1:
        return found[0]
    if found:
        places = [place(memory) for memory in found[:_MAX_CANDIDATES]]
        more = ", …" if len(found) > _MAX_CANDIDATES else ""
        raise UserError(f"'{name}' could be {', '.join(places)}{more}. Name one of them.")
    for left in build.report.skipped:
        if stem(left.file) == stem(name):
            raise UserError(f"{left.folder}{left.file} was skipped: {left.reason}.")
    raise UserError(f"No memory is called '{name}'. Look for it with `agent-memory list --query`.")


def _by_path(name: str, files: list[Memory]) -> list[Memory]:
    """As `list` prints it, as a page's URL has it, or on disk."""
    path = real(Path(os.path.expanduser(name)))
    return (
        [memory for memory in files if without_suffix(place(memory)) == without_suffix(name)]
        or [memory for memory in files if memory.key == name]
        or [memory for memory in files if memory.path == path][:1]
    )


def _by_name(name: str, build: Build) -> list[Memory]:
    """What `[[name]]` means in any project. An exact name wins over a similar one."""
    view = build.view
    resolver = Resolver(
        (memory.address for memory in view.files.values()),
        build.judgement.aliases().items(),
    )
    origins = (Address("", project, "", None, "") for project in view.projects)
    keys = dict.fromkeys(key for origin in origins for key in resolver.named(name, origin).keys)
    found = [view.files[key] for key in keys if key]
    return [m for m in found if without_suffix(name) in (m.name, stem(m.file))] or found
