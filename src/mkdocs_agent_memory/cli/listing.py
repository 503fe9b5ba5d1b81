"""`agent-memory list` and `agent-memory show`."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli import flags
from mkdocs_agent_memory.cli.common import choose_projects, say, say_err, say_json, settings_for
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.report import Omitted, summary
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.view import Address, Memory, View
from mkdocs_agent_memory.links.resolver import Resolver, stem, without_suffix
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.site.labels import DATE_SOURCES, day, folder_label, type_of, verdict_line
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team.choosing import own_build, team_folder

_MAX_CANDIDATES = 20
_MAX_COLUMN = 60


@click.command()
@click.argument("name")
@flags.sources
@flags.output_format()
def show(name: str, sources: Sequence[str], output_format: str) -> None:
    """Print one memory. NAME is PROJECT/NAME, a name as in a [[link]], or a file's path."""
    build = local_build(settings_for(sources))
    view, memory = build.view, the_one(name, build)
    links = [view.files[key].full_name for key in view.links.get(memory.key, ())]
    backlinks = [found.source.full_name for found in view.backlinks.get(memory.key, ())]
    body = memory.body.text.value
    abstract, verdict = build.reviews.abstract(memory), build.reviews.verdict(memory)
    if output_format == "json":
        more = {"extra": memory.extra, "links": links, "backlinks": backlinks, "body": body}
        say_json(memory=_record(memory, view) | more)
        return
    facts = {
        "Title": memory.title,
        "Description": " ".join((memory.description or "").split()),
        "File": memory.full_name,
        "Type": "index" if memory.is_index else type_of(memory),
        "By": folder_label(memory.folder),
        "Tags": ", ".join(memory.tags),
        "Modified": f"{day(memory.modified)} {DATE_SOURCES[memory.date_source]}",
        "Status": _status(memory) + _remarks(memory),
        "Standing": _standing(memory, view),
        "Summary": f"{abstract.summary} (model-written)" if abstract else "",
        "Verdict": verdict_line(verdict) if verdict else "",
        "Links to": ", ".join(links),
        "Linked from": ", ".join(backlinks),
    }
    for label, value in facts.items():
        if value:
            say(f"{label + ':':13}{value}")
    say("", *body.rstrip().split("\n"))


@click.command("list")
@flags.sources
@click.option("--query", default="", metavar="WORDS", help="Only files that hold all the words.")
@flags.project
@click.option("--type", "kind", metavar="TYPE", help="Only memories of this type, or `untyped`.")
@flags.output_format()
def list_(
    sources: Sequence[str], query: str, project: str | None, kind: str | None, output_format: str
) -> None:
    """List every file, with whether a build publishes it, and what it masks."""
    build = local_build(settings_for(sources))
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
            memories=[_record(memory, view) for memory in files if not memory.is_index],
            indexes=[_record(memory, view) for memory in files if memory.is_index],
            instructions=[_record(file, view) for file in instructions],
            skipped_files=[left.record() for left in skipped],
            unread_files=[left.record() for left in ignored],
        )
        return
    lines = list(_lines(view, files, instructions, skipped, ignored))
    say(*lines)
    if words or project or kind:
        total = sum(map(len, (view.files, report.instructions, report.skipped, report.ignored)))
        say_err(f"Listed {len(lines):,} of {count(total, 'file')}.")
    else:
        _sum_up(build, in_clone=not sources)


def _status(memory: Memory) -> str:
    return "withheld" if memory.withheld else "published"


def _standing(memory: Memory, view: View) -> str:
    """Say why a memory no longer holds, as in "superseded by shop/new.md", or return ""."""
    newer = view.successor(memory)
    if newer and memory.status != "superseded":
        return f"{memory.status}, superseded by {newer.full_name}"
    return f"superseded by {newer.full_name}" if newer else memory.status or ""


def _remarks(memory: Memory) -> str:
    """Say what a build does to the file, in parentheses after two spaces, or return ""."""
    found = [memory.withheld] if memory.withheld else []
    if memory.passages:
        found.append(count(memory.passages, "private passage"))
    for line, kind in memory.masked:
        found.append(f"masked: {kind}{f' on line {line}' if line else ''}")
    return f"  ({'; '.join(found)})" if found else ""


def _record(memory: Memory, view: View) -> dict[str, object]:
    return {
        "project": memory.folder.project,
        "file": memory.file,
        "name": memory.name,
        "title": memory.title,
        "description": memory.description,
        "type": memory.type,
        "author": memory.folder.author,
        "subagent": memory.folder.subagent,
        "modified": memory.modified.isoformat(),
        "status": memory.status,
        "superseded_by": (newer := view.successor(memory)) and newer.file,
        "withheld": memory.withheld,
        "private_passages": memory.passages,
        "masked": len(memory.masked),
    }


def local_build(settings: Settings) -> Build:
    """Build the local view, with the instruction files that a build would read."""
    return pipeline.run(settings, published=False, stages=["instructions"], as_build=True)


def the_one(name: str, build: Build) -> Memory:
    """Find the file that a user names, or say why there is not exactly one."""
    files = [*build.view.files.values(), *build.report.instructions]
    found = _by_path(name, files) or _by_name(name, build)
    if len(found) == 1:
        return found[0]
    if found:
        places = [memory.full_name for memory in found[:_MAX_CANDIDATES]]
        more = ", …" if len(found) > _MAX_CANDIDATES else ""
        raise UserError(f"'{name}' could be {', '.join(places)}{more}. Name one of them.")
    for left in build.report.skipped:
        if stem(left.file) == stem(name):
            raise UserError(f"{left.folder}{left.file} was skipped: {left.reason}.")
    raise UserError(f"No memory is called '{name}'. Look for it with `agent-memory list --query`.")


def _by_path(name: str, files: list[Memory]) -> list[Memory]:
    """Find files by a path as `list` prints it, as a page's URL has it, or as it is on disk."""
    path = real(Path(os.path.expanduser(name)))
    return (
        [memory for memory in files if without_suffix(memory.full_name) == without_suffix(name)]
        or [memory for memory in files if memory.key == name]
        or [memory for memory in files if memory.path == path][:1]
    )


def _by_name(name: str, build: Build) -> list[Memory]:
    """Find what `[[name]]` means in any project. An exact name wins over a similar one."""
    view = build.view
    resolver = Resolver(
        (memory.address for memory in view.files.values()),
        build.judgement.aliases().items(),
    )
    origins = (Address("", project, "", None, "") for project in view.projects)
    keys = dict.fromkeys(key for origin in origins for key in resolver.named(name, origin).keys)
    found = [view.files[key] for key in keys if key]
    return [m for m in found if without_suffix(name) in (m.name, stem(m.file))] or found


def _lines(
    view: View,
    files: Sequence[Memory],
    instructions: Sequence[Memory],
    skipped: Sequence[Omitted],
    ignored: Sequence[Omitted],
) -> Iterator[str]:
    """Yield one line for each file."""
    rows = [(memory, "Index" if memory.is_index else memory.title) for memory in files]
    rows += [(file, "Instructions") for file in instructions]
    width = min(max((len(memory.full_name) for memory, _ in rows), default=0), _MAX_COLUMN)
    for memory, title in rows:
        mark = f"  [{_standing(memory, view)}]" if memory.status else ""
        yield f"{_status(memory):9}  {memory.full_name:{width}}  {title}{mark}{_remarks(memory)}"
    for verb, omitted in (("skipped", skipped), ("not read", ignored)):
        for left in omitted:
            yield f"{verb:9}  {left.folder + left.file:{width}}  ({left.reason})"


def _searched(memory: Memory) -> str:
    names = (memory.file, memory.name, memory.title, *memory.tags)
    return "\n".join((*names, *(prose.text.value for prose in memory.prose())))


def _has_all(words: list[str], text: str) -> bool:
    text = text.casefold()
    return all(word in text for word in words)


def _sum_up(build: Build, *, in_clone: bool) -> None:
    """Sum up the build, and in a team's clone also what this machine would add."""
    team = team_folder(build.settings) if in_clone else None
    if team and not build.view.files:
        say_err("Nobody has collected into the team folder yet.")
    else:
        say_err(*build.report.notices, *summary(build.view, build.report))
    if team and (own := own_build(build.settings, team)).judgement.library.projects:
        first, *others = summary(own.view, own.report)
        say_err(first.replace("Published", "From this machine, `collect` would send", 1), *others)
        folder = shlex.quote(os.path.relpath(team))
        say_err(f"`agent-memory collect {folder} --author NAME --dry-run` lists them by file.")
