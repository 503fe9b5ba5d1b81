"""Offer what a reviewer can do from a page: mark, flag, edit and report it.

For a reader this is one quiet line. The browser keeps the marks.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from markupsafe import Markup

from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.texts import text_of
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.labels import index_label
from mkdocs_agent_memory.site.panels.findings import (
    counted,
    health_route,
    memory_notice,
    project_notice,
)
from mkdocs_agent_memory.site.site import Site, macros

DELETED = "deleted"

_OUTDATING = ("conflict", "old", "removed-identifier", "stale-path", "superseded", "past-deadline")
"""The rules whose findings a reader has to know of before trusting the text."""


def text_hash(text: str) -> str:
    """Hash a text. Browsers store these hashes, so a change here makes every mark lapse."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def fingerprint(site: Site, file: Memory) -> str:
    """Hash a file's text as the view has it, which tells nothing of what is hidden."""
    return text_hash(text_of(file)) + replacements(site.history.by_key.get(file.key, ()))


def words_print(site: Site, file: Memory) -> str:
    """Hash a file's words, however they are spaced, and after a dot its name."""
    words = " ".join(text_of(replace(file, address=file.address._replace(name=None))).split())
    replaced = replacements(site.history.by_key.get(file.key, ()))
    return f"{text_hash(words)}{replaced}.{text_hash(file.address.name or '')[:6]}"


def replacements(changes: Sequence[Change]) -> str:
    """Return `+2` if the two newest changes only replaced masked values, which the text hides."""
    number = len(list(takewhile(_only_masked, changes)))
    return f"+{number}" if number else ""


def on_memory(site: Site, file: Memory) -> Markup:
    """Render a memory's or instruction file's controls and findings, folded if published."""
    content = _controls(site, file, "") + (memory_notice(site, file) or "")
    verdict = site.reviews.verdict(file)
    banner = Markup(macros("reviewed.html").verdict(verdict) if verdict else "")
    if not site.view.published:
        return banner + content
    found = site.findings.by_file.get(file.key, ())
    summary = f"Review: {count(len(found), 'finding')}" if found else "Review"
    if any(_casts_doubt(finding, file) for finding, _ in found):
        summary = f"May be out of date. {summary}"
    return banner + Markup(macros("actions.html").quiet(summary, content, follows_review=True))


def _casts_doubt(finding: Finding, file: Memory) -> bool:
    """Tell whether a finding says that this file is out of date, and not that it replaces one."""
    return finding.rule in _OUTDATING and (
        finding.place.key == file.key or finding.rule == "conflict"
    )


def _only_masked(change: Change) -> bool:
    return change.masked_changed and len(set(change.wordings or ())) == 1


def on_project(site: Site, project: Project) -> Markup | None:
    findings = site.findings.by_project.get(project.id, [])
    content = project_notice(site, project) or Markup()
    for index in project.indexes:
        content += _controls(site, index, index_label(index))
    summary = f"Review: {counted(findings)}" if findings else "Review"
    return Markup(macros("actions.html").quiet(summary, content)) if content else None


def _controls(site: Site, file: Memory, label: str) -> Markup:
    can_mark = not (file.is_index or file_links.is_instruction(site, file))
    times = (int(change.when.timestamp()) for change in site.history.by_key.get(file.key, ()))
    health = health_route(site, file.folder.project)
    return Markup(
        macros("actions.html").controls(
            label=label,
            key=file.key,
            project=file.folder.project,
            fingerprint=site.derived(fingerprint, file),
            words=site.derived(words_print, file),
            changed=max(times) if can_mark else None,
            health=site.root(file) + site.url(health),
            edit=file_links.edit_url(site, file),
            report=file_links.report_url(site, file),
            path=file_links.local_path(site, file),
            editor=file_links.editor_url(site, file, file.body.text.lines[0]),
            collected_from=file.folder.collected and file.folder.author,
        )
    )
