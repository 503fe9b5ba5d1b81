"""A page's findings and controls, which are one quiet line for a reader."""

from functools import cache
from typing import Any

from markupsafe import Markup

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.site import file_links
from mkdocs_agent_memory.site.health import notices
from mkdocs_agent_memory.site.health.finding_index import FindingIndex
from mkdocs_agent_memory.site.labels import folder_label
from mkdocs_agent_memory.site.marks import fingerprint, last_changed
from mkdocs_agent_memory.site.site import Site, templates

_OUTDATING = ("conflict", "old", "removed-identifier", "stale-path")
"""The rules whose findings a reader has to know of before trusting the text."""


def on_memory(site: Site, file: Memory) -> Markup:
    """A memory's or instruction file's controls and findings. A published site folds them."""
    content = _controls(site, file, "") + (notices.on_memory(site, file) or "")
    if not site.view.published:
        return content
    found = site.derived(FindingIndex).by_file.get(file.key, ())
    summary = f"Review: {count(len(found), 'finding')}" if found else "Review"
    if any(finding.rule in _OUTDATING for finding, _ in found):
        summary = f"May be out of date. {summary}"
    return Markup(_macros().quiet(summary, content, follows_review=True))


def on_project(site: Site, project: Project) -> Markup | None:
    findings = site.derived(FindingIndex).by_project.get(project.id, [])
    content = notices.on_project(site, project) or Markup()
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
