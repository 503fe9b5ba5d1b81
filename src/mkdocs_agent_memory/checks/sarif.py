"""Findings as a SARIF 2.1.0 log, for code scanning."""

import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.model.finding import Finding

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif(located: Iterable[tuple[Finding, Path]]) -> dict[str, object]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.reason},
            "help": {"text": rule.fix},
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for rule in RULES.values()
    ]
    driver = {"name": "agent-memory", "version": version("mkdocs-agent-memory"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_result(*pair) for pair in located]}],
    }


def _result(finding: Finding, path: Path) -> dict[str, object]:
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    # In a SARIF message, `[a](b)` is a link and `{0}` is a placeholder.
    text = f"{finding.message} {finding.fix}".translate(_ESCAPES)
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }
