"""`agent-memory review`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.checks.related import LIMIT, Related
from mkdocs_agent_memory.checks.review import Item, review_prompt
from mkdocs_agent_memory.cli.changes import since_option
from mkdocs_agent_memory.cli.common import (
    choose_projects,
    format_option,
    say,
    say_json,
    settings_for,
    shown_path,
    takes_sources,
)
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import Evidence, Finding
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build

_MAX_CITED = 3


@click.command()
@takes_sources
@since_option
@click.option("--all", "everything", is_flag=True, help="Every memory, whenever it changed.")
@click.option("--project", metavar="NAME", help="Only this project: its id, name or slug.")
@format_option
def review(
    sources: Sequence[str],
    since: datetime,
    everything: bool,
    project: str | None,
    output_format: str,
) -> None:
    """Print a prompt that asks your own agent to review new and changed memories.

    As in `agent-memory review --since 7d | claude -p`. Withheld memory is included.
    """
    # The sample's faults are nobody's to mend.
    build = pipeline.run(replace(settings_for(sources), fallback=()), published=False)
    projects = choose_projects(build.judgement.aliases(), project)
    changed = _last_changes(build)
    memories = [
        memory
        for memory in build.view.memories()
        if memory.folder.project in projects and (everything or changed[memory.key] >= since)
    ]
    memories.sort(key=lambda memory: changed[memory.key], reverse=True)
    items = list(_items(build, memories))
    scope = "" if everything else f" changed since {since:%Y-%m-%d %H:%M} UTC"
    summary = f"{count(len(items), 'memory', 'memories')}{scope} to review."
    if output_format == "json":
        say_json(items=list(map(_record, items)))
    elif items:
        path_of = partial(shown_path, build.judgement)
        click.echo(review_prompt(items, _files(build), lambda m: path_of(m.path).as_posix()))
    else:
        say("There is no memory to review.")
    for line in (*build.report.notices, *build.history.report.notices, summary):
        say(line, err=True)


def _last_changes(build: Build) -> dict[str, datetime]:
    """Find when each memory last changed. History knows of edits that `modified` does not."""
    return {
        memory.key: max(
            [memory.modified, *(c.when for c in build.history.by_key.get(memory.key, ()))]
        )
        for memory in build.view.memories()
    }


def _items(build: Build, memories: Sequence[Memory]) -> Iterator[Item]:
    findings: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in build.health.findings:
        for key in (finding.place.key, *finding.others):
            findings[key].append(finding)
    entries = {}
    for index in (one for one in build.view.files.values() if one.is_index):
        lines = dict(zip(index.body.text.lines, index.body.text.value.split("\n"), strict=True))
        for entry in sorted(index.entries, key=lambda entry: (entry.is_own, -entry.line)):
            entries[entry.key] = f"{index.file}:{entry.line}: {lines.get(entry.line, '')}"
    related = Related(build.view, build.contexts, build.similar.result())
    for memory in memories:
        own = findings[memory.key]
        yield Item(memory, own, _compared(build, memory, own, related), entries.get(memory.key))


def _compared(
    build: Build, memory: Memory, findings: Sequence[Finding], related: Related
) -> list[Evidence]:
    """List the other memories of its project that its findings cite, then the nearest texts."""
    cited = {
        other.key: evidence
        for finding in findings
        for evidence in finding.evidence
        if (other := build.view.files.get(evidence.place.key or ""))
        and other.folder.project == memory.folder.project
        and not (other.is_index or other.key == memory.key)
    }
    nearest = [evidence for evidence in related.of(memory) if evidence.place.key not in cited]
    return [*list(cited.values())[:_MAX_CITED], *nearest][:LIMIT]


def _files(build: Build) -> dict[str, Memory]:
    contexts = build.contexts.projects.values()
    instructions = (one.content for context in contexts for one in context.instructions.values())
    return {**build.view.files, **{one.key: one for one in instructions}}


def _record(item: Item) -> dict[str, object]:
    compare = [
        {"file": place.file, "line": line, "in_repository": place.root is not None}
        for place, line, _ in item.compare
    ]
    return {"project": item.memory.folder.project, "file": item.memory.file, "compare": compare}
