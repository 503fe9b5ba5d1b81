"""`agent-memory changes` and `agent-memory snapshot`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from itertools import groupby

import click

from mkdocs_agent_memory import branch, history, pipeline
from mkdocs_agent_memory.cli import flags, reports
from mkdocs_agent_memory.cli.common import say, say_err, say_json, settings_for
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.history import Change, store
from mkdocs_agent_memory.history.diff import Piece, diff

_MARKS = {"removed": "[-{}-]", "added": "{{+{}+}}", "same": "{}", "skipped": "\n", "cut": " (cut) "}


@click.command()
@flags.sources
@flags.since(default="7d")
@flags.base
@click.option("--diff", "with_diffs", is_flag=True, help="Show the words that changed.")
@flags.output_format(
    "markdown",
    help="`markdown` sums up a pull request: the diffs and findings of published memory.",
)
def changes(
    sources: Sequence[str], since: datetime, base: str | None, with_diffs: bool, output_format: str
) -> None:
    """List the memories that were added, changed, renamed or deleted."""
    settings = settings_for(sources)
    if output_format == "markdown":
        build = pipeline.run(replace(settings, publish_diffs=True, fallback=()), published=True)
    else:
        build = pipeline.run(settings, published=False, stages=["history"])
    past, scope = build.history, f"since {since:%Y-%m-%d %H:%M} UTC"
    found = [change for change in past.changes if change.when >= since]
    if base is not None:
        found, scope = branch.own_changes(build, base), "on this branch"
        since = min((change.when for change in found), default=since)
    if output_format == "markdown":
        click.echo("\n\n".join(_pull_request(build, found, base)))
    elif output_format == "json":
        records = [_record(change, with_diffs) for change in found]
        say_json(since=since.isoformat(), changes=records, notices=past.notices)
    else:
        _print(found, with_diffs)
        say_err(*past.notices, f"{count(len(found), 'change')} {scope}.")


@click.command()
@flags.sources
@flags.output_format()
def snapshot(sources: Sequence[str], output_format: str) -> None:
    """Record memory that is not in git, so that later changes have diffs."""
    settings = settings_for(sources)
    if not settings.snapshots:
        raise UserError("Snapshots are switched off. Set `history.snapshots` to true.")
    files, folders = history.snapshot(pipeline.read(settings))
    if output_format == "json":
        say_json(files=files, folders=folders, path=str(store.home()))
    elif files:
        say(f"Recorded {count(files, 'file')} in {store.home()}.")
    elif folders:
        say("Nothing has changed since the last snapshot.")
    else:
        say("Nothing to record: no memory was found outside git.")


def _pull_request(build: pipeline.Build, found: list[Change], base: str | None) -> Iterator[str]:
    """Sum up changes with their findings. A `base` also shows what is new in the loaded files."""
    if base is None:
        keys = {change.memory.key for change in found}
        findings = [f for f in build.health.findings if keys & {f.place.key, *f.others}]
        return reports.summary(found, findings, {})
    indexes = (file for file in build.view.files.values() if file.is_index)
    with branch.at_start(build, base, "instructions", "checks") as before:
        loaded = branch.changed_files(before, build, [*build.report.instructions, *indexes])
        return reports.summary(found, branch.new_findings(before, build), loaded)


def _print(found: list[Change], with_diffs: bool) -> None:
    for day, of_day in groupby(found, _day):
        say(day.isoformat())
        for change in of_day:
            say(f"  {change.kind:7}  {_summary(change)}")
            for line in _marked(_pieces(change) or ()).splitlines() if with_diffs else ():
                say(f"      {line}".rstrip())


def _day(change: Change) -> date:
    """Return its day in the user's time zone. A bare date, read as midnight UTC, keeps its day."""
    return change.when.astimezone().date() if change.when.time() != time.min else change.when.date()


def _pieces(change: Change) -> Sequence[Piece] | None:
    return diff(*change.texts) if change.texts else None


def _marked(pieces: Sequence[Piece]) -> str:
    """Mark the changed words as `git diff --word-diff` does."""
    written = []
    for role, text in pieces:
        words = text.rstrip()
        written.append(_MARKS[role].format(words) + text[len(words) :])
    return "".join(written).strip("\n")


def _summary(change: Change) -> str:
    memory = change.memory
    remarks = (
        change.old_file and f"was {change.old_file}",
        change.old_folder and f"moved from {change.old_folder}",
        change.author and f"by {change.author}",
        change.basis == "date" and "date only",
        change.masked_changed and "a masked value changed",
        memory.withheld and "withheld",
    )
    extra = "; ".join(remark for remark in remarks if remark)
    return f"{memory.full_name}  {memory.title}{f'  ({extra})' if extra else ''}"


def _record(change: Change, with_diffs: bool) -> dict[str, object]:
    memory = change.memory
    record: dict[str, object] = {
        "kind": change.kind,
        "date": change.when.isoformat(),
        "basis": change.basis,
        "project": memory.folder.project,
        "file": memory.file,
        "old_file": change.old_file,
        "title": memory.title,
        "type": memory.type,
        "author": change.author,
        "withheld": memory.withheld,
    }
    if with_diffs:
        pieces = _pieces(change)
        record["diff"] = None if pieces is None else [piece._asdict() for piece in pieces]
    return record
