"""`agent-memory list`."""

import os
import shlex
from collections.abc import Iterator, Sequence

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli.common import (
    choose_projects,
    format_option,
    say,
    say_json,
    settings_for,
    takes_sources,
)
from mkdocs_agent_memory.cli.records import place, record, remarks, standing, status
from mkdocs_agent_memory.model.report import Omitted, summary
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.site.labels import type_of
from mkdocs_agent_memory.team.clone import own_build, team_folder

_MAX_COLUMN = 60


@click.command("list")
@takes_sources
@click.option("--query", default="", metavar="WORDS", help="Only files that hold all the words.")
@click.option("--project", metavar="NAME", help="Only this project: its id, name or slug.")
@click.option("--type", "kind", metavar="TYPE", help="Only memories of this type, or `untyped`.")
@format_option
def list_(
    sources: Sequence[str], query: str, project: str | None, kind: str | None, output_format: str
) -> None:
    """List every file, with whether a build publishes it, and what it masks."""
    build = pipeline.run(
        settings_for(sources), published=False, stages=["instructions"], as_build=True
    )
    view, report = build.view, build.report
    projects = choose_projects(build.judgement.aliases(), project)
    words = query.casefold().split()

    def is_wanted(memory: Memory) -> bool:
        return (
            memory.folder.project in projects
            and (not kind or (not memory.is_index and type_of(memory) == kind.lower()))
            and (not words or _has_all(words, _searched(memory)))
        )

    files = list(filter(is_wanted, view.files.values()))
    instructions = [] if kind else list(filter(is_wanted, report.instructions))

    def wanted(omitted: Sequence[Omitted]) -> list[Omitted]:
        own = (left for left in omitted if left.project in projects or not project)
        return [left for left in own if not kind and _has_all(words, left.file)]

    skipped, ignored = wanted(report.skipped), wanted(report.ignored)
    if output_format == "json":
        say_json(
            memories=[record(memory, view) for memory in files if not memory.is_index],
            indexes=[record(memory, view) for memory in files if memory.is_index],
            instructions=[record(file, view) for file in instructions],
            skipped_files=[left.record() for left in skipped],
            unread_files=[left.record() for left in ignored],
        )
        return
    lines = list(_lines(view, files, instructions, skipped, ignored))
    for line in lines:
        say(line)
    if words or project or kind:
        total = count(
            sum(map(len, (view.files, report.instructions, report.skipped, report.ignored))), "file"
        )
        say(f"Listed {len(lines):,} of {total}.", err=True)
    else:
        for line in _summary(build, in_clone=not sources):
            say(line, err=True)


def _lines(
    view: View,
    files: Sequence[Memory],
    instructions: Sequence[Memory],
    skipped: Sequence[Omitted],
    ignored: Sequence[Omitted],
) -> Iterator[str]:
    """One line for each file."""
    rows = [(memory, "Index" if memory.is_index else memory.title) for memory in files]
    rows += [(file, "Instructions") for file in instructions]
    width = min(max((len(place(memory)) for memory, _ in rows), default=0), _MAX_COLUMN)
    for memory, title in rows:
        mark = f"  [{standing(memory, view)}]" if memory.status else ""
        yield f"{status(memory):9}  {place(memory):{width}}  {title}{mark}{remarks(memory)}"
    for verb, omitted in (("skipped", skipped), ("not read", ignored)):
        for left in omitted:
            yield f"{verb:9}  {left.folder + left.file:{width}}  ({left.reason})"


def _searched(memory: Memory) -> str:
    names = (memory.file, memory.name, memory.title, *memory.tags)
    return "\n".join((*names, *(prose.text.value for prose in memory.prose())))


def _has_all(words: list[str], text: str) -> bool:
    text = text.casefold()
    return all(word in text for word in words)


def _summary(build: pipeline.Build, *, in_clone: bool) -> Iterator[str]:
    """In a team's clone, also what this machine would add."""
    team = team_folder(build.settings) if in_clone else None
    if team and not build.view.files:
        yield "Nobody has collected into the team folder yet."
    else:
        yield from build.report.notices
        yield from summary(build.view, build.report)
    if team and (own := own_build(build.settings, team)).judgement.library.projects:
        first, *others = summary(own.view, own.report)
        yield first.replace("Published", "From this machine, `collect` would send", 1)
        yield from others
        folder = shlex.quote(os.path.relpath(team))
        yield f"`agent-memory collect {folder} --author NAME --dry-run` lists them by file."
