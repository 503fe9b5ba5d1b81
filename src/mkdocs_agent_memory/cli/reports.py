"""Write findings and changes for a code host: SARIF 2.1.0, GitHub's annotations, and Markdown."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import unified_diff
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.core.messages import count, cut_short, printable
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.diff import MAX_SHOWN
from mkdocs_agent_memory.site.markdown.inline import backticks

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_GITHUB_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_MAX_SUMMARY = 900_000
"""Bytes. GitHub refuses a step's summary of over 1 MiB."""


def details(finding: Finding) -> Iterator[str]:
    """Yield the lines that follow an agent's finding: its quotes, its edit, and its id."""
    if finding.said and finding.said.is_model:
        for place, line, text in finding.evidence:
            yield f"{place.folder}{place.file}:{line}: “{text}”"
        if finding.said.edit:
            verb = "Add" if finding.rule == "promote" else "Edit"
            yield from f"{verb}: {finding.said.edit}".split("\n")
        yield f"If it is mistaken: agent-memory mark --dismiss {finding.said.id}"


def sarif(located: Iterable[tuple[Finding, Path]]) -> dict[str, object]:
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


def annotation(finding: Finding, path: Path) -> str:
    """Write a workflow command that shows a finding on its line of a pull request."""
    file = printable(path.as_posix()).translate(_GITHUB_PROPERTY)
    lines = (finding.message, *details(finding), finding.fix)
    text = "%0A".join(printable(line).replace("%", "%25") for line in lines)
    level = "notice" if finding.severity == "info" else finding.severity
    return f"::{level} file={file},line={finding.line},title={finding.rule}::{text}"


def summary(
    changes: Sequence[Change], findings: Sequence[Finding], loaded: Mapping[Memory, list[str]]
) -> Iterator[str]:
    """Yield the blocks of a Markdown summary. Whatever a file or a model says is code in it.

    `loaded` has the indexes and instruction files that changed, with their new lines.
    """
    by_file: dict[tuple[str, bool], list[Change]] = {}
    for change in changes:
        by_file.setdefault((change.memory.key, change.is_gone), []).append(change)
    changed = count(len(by_file), "memory", "memories")
    blocks = ["## Agent memory", f"{changed} changed: {tally(f.severity for f in findings)}."]
    blocks += ["### Findings", *map(_finding_block, findings)] if findings else []
    blocks += ["### Changes", *map(_change_block, by_file.values())] if changes else []
    blocks += ["### New in indexes and instructions"] if loaded else []
    for file, lines in loaded.items():
        diff = [f"+{line}" for line in lines]
        added = _diff_block(diff) if diff else "It has only lost or moved lines."
        blocks.append(f"{_code(file.full_name)}\n\n{added}")
    room = _MAX_SUMMARY
    for number, block in enumerate(blocks):
        if (room := room - len(block.encode(errors="replace"))) < 0:
            yield f"{len(blocks) - number:,} more entries do not fit into a summary."
            return
        yield block


def _sarif_result(finding: Finding, path: Path) -> dict[str, object]:
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    # In a SARIF message, `[a](b)` is a link and `{0}` is a placeholder.
    text = " ".join((finding.message, *details(finding), finding.fix)).translate(_SARIF_ESCAPES)
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }


def _finding_block(finding: Finding) -> str:
    place = _code(f"{finding.place.folder}{finding.place.file}:{finding.line}")
    said = _fenced([finding.message, *details(finding)], "text")
    return f"**{finding.severity}** `{finding.rule}` in {place}\n\n{said}\n\n{finding.fix}"


def _change_block(changes: Sequence[Change]) -> str:
    """Show what one memory's changes, which come newest first, add up to."""
    newest, oldest = changes[0], changes[-1]
    kinds = [change.kind for change in changes]
    kind = newest.kind if newest.is_gone else "added" if oldest.kind == "added" else max(kinds)
    authors = ", ".join(dict.fromkeys(_code(c.author) for c in changes if c.author))
    head = f"**{kind.capitalize()}** {_code(newest.memory.full_name)}"
    head += f" by {authors}" if authors else ""
    if not (oldest.wordings and newest.wordings):
        return head
    before, after = oldest.wordings[0].with_keys, newest.wordings[1].with_keys
    diff = list(unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[2:]
    return f"{head}\n\n{_diff_block(diff)}" if diff else head


def _diff_block(lines: Sequence[str]) -> str:
    return _fenced(cut_short("\n".join(lines), MAX_SHOWN).split("\n"), "diff")


def _code(text: str) -> str:
    return f"`{printable(text).replace('`', chr(39))}`"


def _fenced(lines: Sequence[str], language: str) -> str:
    text = "\n".join(map(printable, lines))
    fence = backticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"
