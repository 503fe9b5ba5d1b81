"""`agent-memory check`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import click

from mkdocs_agent_memory import branch, pipeline
from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.checks.run import REVIEWED, section_of
from mkdocs_agent_memory.cli import flags, reports
from mkdocs_agent_memory.cli.common import say, say_err, say_json, settings_for
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import SEVERITIES, Finding, Place, reaches
from mkdocs_agent_memory.core.view import Folder
from mkdocs_agent_memory.memory.judging import Judgement


@click.command()
@flags.sources
@flags.base
@flags.output_format(
    "sarif",
    "github",
    "prompt",
    help="`github` annotates a pull request, and `prompt` asks an agent to mend the files.",
)
@click.option(
    "--fail-on",
    type=click.Choice([*SEVERITIES, "never"]),
    default="warning",
    show_default=True,
    help="The severity from which a finding makes the exit status 1.",
)
def check(sources: Sequence[str], base: str | None, output_format: str, fail_on: str) -> None:
    """Report what is wrong in memory, withheld files included. Nothing is changed."""
    # The sample's faults are nobody's to mend.
    settings = replace(settings_for(sources), fallback=())
    build = pipeline.run(settings, published=False, stages=["instructions", "checks"])
    view = build.view
    if base is None:
        findings: Sequence[Finding] = build.health.findings
    else:
        with branch.at_start(build, base, "instructions", "checks") as before:
            findings = branch.new_findings(before, build)
    _print(findings, build, output_format)
    say_err(*build.report.notices, *build.reviews.notices)
    files = len(view.files) + sum(len(one.instructions) for one in build.contexts.projects.values())
    if files or findings:
        found = tally(finding.severity for finding in findings)
        scope = "" if base is None else " on this branch"
        say_err(f"Checked {count(files, 'file')}: {found}{scope}.")
    else:
        say_err(f"No memory was found in {', '.join(view.looked) or 'the sources'}.")
    if any(reaches(finding.severity, fail_on) for finding in findings):
        raise click.exceptions.Exit(1)


def _print(findings: Sequence[Finding], build: pipeline.Build, output_format: str) -> None:
    if output_format == "json":
        folders = {one.shown.key: one.shown for one in build.judgement.folders}
        say_json(findings=[_record(f, folders.get(f.place.folder)) for f in findings])
    elif output_format == "sarif":
        click.echo(json.dumps(reports.sarif(_located(findings, build.judgement)), indent=2))
    elif output_format == "github":
        for finding, path in _located(findings, build.judgement):
            click.echo(reports.annotation(finding, path))
    elif output_format == "text":
        _say_text(_located(findings, build.judgement))
    else:
        from mkdocs_agent_memory.site.fix_prompt import for_terminal  # the site is slow to import

        click.echo(for_terminal(build, findings), nl=False)


def _record(finding: Finding, folder: Folder | None) -> dict[str, object]:
    said = finding.said
    quotes = finding.evidence if said else ()
    return {
        "id": said and said.id,
        "rule": finding.rule,
        "severity": finding.severity,
        "project": finding.place.project,
        "file": finding.place.file,
        "in_repository": finding.place.root is not None,
        "line": finding.line,
        "message": finding.message,
        "fix": finding.fix,
        "author": folder and folder.author,
        "subagent": folder and folder.subagent,
        "by": (said and said.by) or None,
        "date": said and said.day.isoformat(),
        "model_written": bool(said and said.is_model),
        "quotes": [
            {"file": at.folder + at.file, "line": n, "quote": text} for at, n, text in quotes
        ],
        "edit": (said and said.edit) or None,
    }


def _located(findings: Sequence[Finding], judgement: Judgement) -> list[tuple[Finding, Path]]:
    """Pair each finding with its path."""
    folders = {one.shown.key: one.source.path for one in judgement.folders}
    sources = {
        judgement.cleaner.file(left.file): left.source for left in judgement.library.skipped_sources
    }

    @cache
    def shown(path: Path) -> Path:
        """Mask the secrets in a path, and make it relative if it is below the working directory."""
        here = Path.cwd()
        path = path.relative_to(here) if path.is_relative_to(here) else path
        return Path(judgement.cleaner.file(path.as_posix()))

    def top(place: Place) -> Path:
        return place.root or (folders[place.folder] if place.folder else sources[place.file])

    return [(f, shown(top(f.place)) / f.place.file) for f in findings]


def _say_text(located: list[tuple[Finding, Path]]) -> None:
    """Print the findings in groups: what reviews found by memory, and the rest by their fix."""

    def group_of(pair: tuple[Finding, Path]) -> Path | str:
        return pair[1] if section_of(pair[0]) == REVIEWED else pair[0].fix

    for _, pairs in groupby(located, group_of):
        fixes: dict[str, None] = {}
        for finding, path in pairs:
            say(f"{path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}")
            for line in reports.details(finding):
                say(f"    {line}")
            fixes[finding.fix] = None
        for fix in fixes:
            say(f"  Fix: {fix}")
        say("")
