"""`agent-memory collect`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from mkdocs_agent_memory.audit.summary import overview
from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import say, say_err, say_json, setup_for
from mkdocs_agent_memory.cli.keeping import open_reviews, published_build
from mkdocs_agent_memory.core.cache import NO_CACHE
from mkdocs_agent_memory.core.machine import MachineState, read_state
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.report import summary
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import SourceProject
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.current import holding
from mkdocs_agent_memory.reviews.folder import folder_names, read
from mkdocs_agent_memory.reviews.records import Record, Seen, named_files
from mkdocs_agent_memory.site.briefing import corrections, person
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.walk import children, real
from mkdocs_agent_memory.team.choosing import own_settings
from mkdocs_agent_memory.team.collect import Outcome, collect
from mkdocs_agent_memory.team.recall import original_of, project_builds

_STATES = {
    "masked": ("mask", ""),
    "pending": ("mask", ", pending approval"),
    "published": ("send", ", as written"),
}


class _Value(NamedTuple):
    memory: Memory
    line: int | None
    kind: str
    state: str

    def record(self) -> dict[str, object]:
        where = {"project": self.memory.folder.project, "file": self.memory.file}
        return {**where, "line": self.line, "kind": self.kind, "state": self.state}


@click.command("collect")
@click.argument("team", metavar="TEAM_DIR", type=click.Path(file_okay=False, path_type=Path))
@flags.sources
@click.option("--author", required=True, metavar="NAME", help="Your name, as the site shows it.")
@click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="NAME",
    help="Collect only this project, from now on. Repeat it for several.",
)
@click.option("--all-projects", is_flag=True, help="Choose all projects that there are now.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@flags.output_format()
def collect_(
    team: Path,
    sources: Sequence[str],
    author: str,
    projects: tuple[str, ...],
    all_projects: bool,
    dry_run: bool,
    output_format: str,
) -> None:
    """Copy your publishable memory, masked, into your own folder of TEAM_DIR.

    It neither commits nor pushes.
    """
    if projects and all_projects:
        raise click.UsageError("Give --project or --all-projects, not both.")
    top = Path(os.path.abspath(team))
    setup = setup_for(sources, first=[Path.cwd(), top, *top.parents], publishes=True)
    configured = setup.settings()
    settings = configured if sources else own_settings(configured, team)
    choice = projects if projects or all_projects else None
    config_file = None if setup.is_starter else setup.config_file
    author = " ".join(author.split())
    outcome = collect(
        settings, team, author, choice, dry_run=dry_run, warn=say_err, config_file=config_file
    )
    news = _news(configured, top, author, dry_run=dry_run)
    build = outcome.build
    if output_format == "json":
        say_json(
            dry_run=dry_run,
            folder=outcome.folder,
            **outcome.changes._asdict(),
            withheld_files=[left.record() for left in build.report.withheld],
            skipped_files=[left.record() for left in build.report.skipped],
            corrections=[{"file": file, "reasons": reasons} for file, reasons in news],
            **({"values": [one.record() for one in _values(build)]} if dry_run else {}),
        )
    else:
        _print(outcome, team, dry_run=dry_run)
        _print_news(news)
    say_err(*outcome.notices)
    if config_file and configured.sources is None:
        path = os.path.relpath(top, config_file.parent)
        say_err(f"To build the site from {team}, add `sources: [{path}]` there.")


def _news(
    settings: Settings, team: Path, author: str, *, dry_run: bool
) -> list[tuple[str, list[str]]]:
    """List the team's corrections to an author's memories, and drop lapsed records."""
    sources = [one for one in settings.sources or () if real(one.path) == real(team)]
    if not (sources and team.is_dir()):
        return []
    me, places = person(author), list(children(settings.reviews_folder))

    def may_have_news(project: SourceProject) -> bool:
        people = {person(folder.author) for folder in project.folders}
        names = {x for one in project.folders for x in folder_names(project.id, one.info.remote)}
        return me in people and (len(people) > 1 or any(one.name in names for one in places))

    try:
        builds, _ = project_builds(settings, partial(filter, may_have_news))
        if not dry_run and _has_lapsed(builds, author, places):
            # It may quote a memory that was taken back. Only a whole build may delete records.
            open_reviews(published_build(settings), ())
    except UserError as error:  # such as another of the team's sources, which this machine lacks
        say_err(f"The team's corrections were not read: {error}")
        return []
    state = read_state() or MachineState()
    return [
        (str(original_of(one, state) or f"{project.id}/{one.file}"), one.reasons)
        for build in builds
        for project in build.view.projects.values()
        for one in corrections(Site(build), project)
        if person(one.author) == me
    ]


def _has_lapsed(builds: list[Build], author: str, places: list[Path]) -> bool:
    """Tell whether any record of these projects, or of this author's memory, no longer holds."""
    projects = {
        name: (one.id, build.published)
        for build in builds
        for one in build.view.projects.values()
        for name in folder_names(one.id, one.remote)
    }
    prefix = f"by--{person(author)}/"

    def is_lapsed(record: Record, place: Path) -> bool:
        if place.name not in projects:
            return any(prefix in name for name in named_files(record))
        held = holding(record, *projects[place.name])
        return not held or held.record != record

    return any(
        is_lapsed(record, place)
        for place in places
        for _, record in read(place, NO_CACHE)
        if not isinstance(record, str | Seen)
    )


def _print_news(news: list[tuple[str, list[str]]]) -> None:
    if news:
        say(f"The team has corrections to {count(len(news), 'memory', 'memories')} of yours:")
        for file, reasons in news:
            say(f"  {file}")
            for reason in reasons:
                say(f"    {reason}")
        say("`agent-memory check --format prompt` prints a prompt that has your agent mend them.")


def _values(build: Build) -> list[_Value]:
    """List every secret, suspect and personal detail in the copies, by file."""
    found = [
        _Value(memory, hit.line, hit.kind, "masked")
        for memory in build.view.files.values()
        for hit in memory.masked
        if hit.certain and (hit.line is None or hit.line in memory.body.text.lines)
    ]
    for row in overview(build.review, build.answers, build.report).values:
        state = "published" if row.state == "approved" else row.state
        found += (_Value(at.memory, at.line, row.kind, state) for at in row.places)
    return sorted(found, key=lambda one: (one.memory.key, one.line or 0))


def _left_out(build: Build) -> Iterator[str]:
    """Say what is hidden or masked, by file. A project that sends nothing gets a single line."""
    whole: Counter[tuple[str, str]] = Counter()
    for left in build.report.withheld:
        if left.project in build.view.projects:
            yield f"{'hide':6}  {left.folder}{left.file}  (withheld for {left.reason})"
        else:
            whole[left.project, left.reason] += 1
    for (project, reason), number in whole.items():
        yield f"{'hide':6}  {project}/  ({count(number, 'file')} withheld for {reason})"
    for memory in build.view.files.values():
        if memory.passages:
            yield f"{'hide':6}  {memory.full_name}  ({count(memory.passages, 'private passage')})"
    for memory, line, kind, state in _values(build):
        verb, remark = _STATES[state]
        yield f"{verb:6}  {memory.full_name}{f':{line}' if line else ''}  ({kind}{remark})"


def _print(outcome: Outcome, team: Path, *, dry_run: bool) -> None:
    build = outcome.build
    added, changed, removed, kept = outcome.changes
    for verb, files in (("add", added), ("change", changed), ("remove", removed)):
        for file in files:
            say(f"{verb:6}  {file}")
    for part, number in Counter(file.partition("/")[0] for file in kept).items():
        say(f"{'keep':6}  {part}/  ({count(number, 'file')} that this run could not read)")
    for left in build.report.skipped:
        say(f"{'skip':6}  {left.folder}{left.file}  ({left.reason})")
    if dry_run:
        say(*_left_out(build))
    published, *others = summary(build.view, build.report)
    say(published.replace("Published", "Would collect" if dry_run else "Collected", 1), *others)
    totals = f"{len(added):,} added, {len(changed):,} changed, {len(removed):,} removed"
    say(f"{team / outcome.folder}: {totals}{' (dry run: nothing written)' if dry_run else ''}.")
