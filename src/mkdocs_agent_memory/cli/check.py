"""`agent-memory check`, as text, JSON, or SARIF 2.1.0 for code scanning."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import click

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.cli.common import say, say_json, settings_for, shown_path, takes_sources
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import SEVERITIES, Finding, Place, reaches
from mkdocs_agent_memory.core.view import Folder
from mkdocs_agent_memory.memory.judging import Judgement

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


@click.command()
@takes_sources
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json", "sarif"]), default="text"
)
@click.option(
    "--fail-on",
    type=click.Choice([*SEVERITIES, "never"]),
    default="warning",
    show_default=True,
    help="The severity from which a finding makes the exit status 1.",
)
def check(sources: Sequence[str], output_format: str, fail_on: str) -> None:
    """Report what is wrong in memory, withheld files included. Nothing is changed."""
    # The sample's faults are nobody's to mend.
    settings = replace(settings_for(sources), fallback=())
    build = pipeline.run(settings, published=False, stages=["instructions", "checks"])
    view, findings, judgement = build.view, build.health.findings, build.judgement
    if output_format == "json":
        folders = {one.shown.key: one.shown for one in judgement.folders}
        say_json(findings=[_record(f, folders.get(f.place.folder)) for f in findings])
    elif output_format == "sarif":
        click.echo(json.dumps(_sarif(_located(findings, judgement)), indent=2))
    else:
        _say_text(_located(findings, judgement))
    for notice in build.report.notices:
        say(notice, err=True)
    files = len(view.files) + sum(len(one.instructions) for one in build.contexts.projects.values())
    if files or findings:
        found = tally(finding.severity for finding in findings)
        say(f"Checked {count(files, 'file')}: {found}.", err=True)
    else:
        say(f"No memory was found in {', '.join(view.looked) or 'the sources'}.", err=True)
    if any(reaches(finding.severity, fail_on) for finding in findings):
        raise click.exceptions.Exit(1)


def _sarif(located: Iterable[tuple[Finding, Path]]) -> dict[str, object]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.reason},
            "help": {"text": rule.fix},
            "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        }
        for rule in RULES.values()
    ]
    driver = {"name": "agent-memory", "version": version("mkdocs-agent-memory"), "rules": rules}
    results = [_sarif_result(finding, path) for finding, path in located]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _sarif_result(finding: Finding, path: Path) -> dict[str, object]:
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    # In a SARIF message, `[a](b)` is a link and `{0}` is a placeholder.
    text = f"{finding.message} {finding.fix}".translate(_SARIF_ESCAPES)
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }


def _record(finding: Finding, folder: Folder | None) -> dict[str, object]:
    return {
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
    }


def _located(findings: Sequence[Finding], judgement: Judgement) -> list[tuple[Finding, Path]]:
    """Pair each finding with its path, as `shown_path` gives it."""
    folders = {one.shown.key: one.source.path for one in judgement.folders}
    sources = {
        judgement.cleaner.file(left.file): left.source for left in judgement.library.skipped_sources
    }
    shown = cache(partial(shown_path, judgement))

    def top(place: Place) -> Path:
        return place.root or (folders[place.folder] if place.folder else sources[place.file])

    return [(f, shown(top(f.place)) / f.place.file) for f in findings]


def _say_text(located: list[tuple[Finding, Path]]) -> None:
    for fix, group in groupby(located, lambda pair: pair[0].fix):
        for finding, path in group:
            say(f"{path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}")
        say(f"  Fix: {fix}")
        say()
