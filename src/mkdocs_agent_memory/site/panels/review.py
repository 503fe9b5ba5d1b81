"""Offer what a reviewer can do from a page: mark, flag, edit and report it.

For a reader this is one quiet line. The browser keeps the marks.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any

from markupsafe import Markup

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.texts import text_of
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.labels import folder_label
from mkdocs_agent_memory.site.panels.findings import FindingIndex, memory_notice, project_notice
from mkdocs_agent_memory.site.site import Feature, Site, templates

DELETED = "deleted"


def text_hash(text: str) -> str:
    """A short hash. Browsers store these, so a change to it makes every mark lapse."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def fingerprint(site: Site, file: Memory) -> str:
    """The hash of a file's text as the view has it, which tells nothing of what is hidden."""
    known = site.derived(_fingerprints)
    if file.key not in known:
        changes = site.history.by_key.get(file.key, ())
        known[file.key] = text_hash(text_of(file)) + replacements(changes)
    return known[file.key]


def _fingerprints(site: Site) -> dict[str, str]:
    return {}


def replacements(changes: Sequence[Change]) -> str:
    """Such as `+2`, if the two newest changes only replaced masked values, which the text hides."""
    number = len(list(takewhile(_only_masked, changes)))
    return f"+{number}" if number else ""


def _only_masked(change: Change) -> bool:
    return change.masked_changed and len(set(change.wordings or ())) == 1


def last_changed(site: Site, memory: Memory) -> int:
    return max(int(change.when.timestamp()) for change in site.history.by_key[memory.key])


_OUTDATING = ("conflict", "old", "removed-identifier", "stale-path")
"""The rules whose findings a reader has to know of before trusting the text."""


def on_memory(site: Site, file: Memory) -> Markup:
    """A memory's or instruction file's controls and findings. A published site folds them."""
    content = _controls(site, file, "") + (memory_notice(site, file) or "")
    if not site.view.published:
        return content
    found = site.derived(FindingIndex).by_file.get(file.key, ())
    summary = f"Review: {count(len(found), 'finding')}" if found else "Review"
    if any(finding.rule in _OUTDATING for finding, _ in found):
        summary = f"May be out of date. {summary}"
    return Markup(_macros().quiet(summary, content, follows_review=True))


def on_project(site: Site, project: Project) -> Markup | None:
    findings = site.derived(FindingIndex).by_project.get(project.id, [])
    content = project_notice(site, project) or Markup()
    for index in project.indexes:
        label = " · ".join(filter(None, (folder_label(index.folder), index.file)))
        content += _controls(site, index, label)
    summary = f"Review: {tally(f.severity for f in findings)}" if findings else "Review"
    return Markup(_macros().quiet(summary, content)) if content else None


def _controls(site: Site, file: Memory, label: str) -> Markup:
    can_mark = not (file.is_index or file_links.is_instruction(site, file))
    return Markup(
        _macros().controls(
            label=label,
            key=file.key,
            project=file.folder.project,
            fingerprint=fingerprint(site, file),
            changed=last_changed(site, file) if can_mark else None,
            health=site.root(file)
            + site.url(site.derived(FindingIndex).route(file.folder.project)),
            edit=file_links.edit_url(site, file),
            report=file_links.report_url(site, file),
            path=file_links.local_path(site, file),
            editor=file_links.editor_url(site, file, file.body.text.lines[0]),
            collected_from=file.folder.collected and file.folder.author,
        )
    )


@cache
def _macros() -> Any:
    return templates().get_template("actions.html").module


FEATURE = Feature(
    above_memory=on_memory,
    above_project=on_project,
    styles=("actions.css",),
    scripts=("actions.js",),
)
