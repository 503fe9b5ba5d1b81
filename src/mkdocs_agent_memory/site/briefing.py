"""Write for each project what `recall` tells an agent: its standing rules, and its corrections.

The file is named after the project's remote, so that a reader needs one request to find it.
"""

import hashlib
from collections.abc import Iterator
from datetime import date
from functools import partial

import msgspec

from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site import handbook
from mkdocs_agent_memory.site.labels import finding_line, verdict_line
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import ASSETS, Feature, Site


class StandingRule(msgspec.Struct):
    line: str
    authors: list[str]
    confirmed_by: list[str]
    day: date


class Correction(msgspec.Struct):
    """What the team says against one memory."""

    author: str
    origin: str | None
    """Stands for the folder that it was collected from, which only its own machine can tell."""
    file: str
    reasons: list[str]


class Briefing(msgspec.Struct):
    project: str
    collected: date | None
    """The last day on which anyone collected into the team folder."""
    authors: dict[str, str]
    """By the origin of each folder."""
    rules: list[StandingRule]
    corrections: list[Correction]


def briefing_path(remote: str) -> str:
    digest = hashlib.sha256(remote.lower().encode(errors="replace")).hexdigest()
    return f"{ASSETS}/recall/{digest[:16]}.json"


def briefing(site: Site, project: Project, collected: date | None) -> Briefing:
    lessons = (one for one in handbook.standing_rules(site, project) if one[0].folder.author)
    rules = [
        StandingRule(
            handbook.line_of(site, lesson[0]) or lesson[0].title,
            [memory.folder.author or "" for memory in lesson],
            sorted(filter(None, handbook.confirmers(site, lesson))),
            max(memory.modified for memory in lesson).date(),
        )
        for lesson in lessons
    ]
    authors = {one.origin: one.author for one in project.folders if one.origin and one.author}
    return Briefing(project.id, collected, authors, rules, corrections(site, project))


def corrections(site: Site, project: Project) -> list[Correction]:
    """List the memories that are marked wrong, superseded or contradicted, and not yet mended."""
    found = []
    for file in (*project.indexes, *project.memories):
        if (author := file.folder.author) and (reasons := list(_reasons(site, file))):
            found.append(Correction(author, file.folder.origin, file.file, reasons))
    return found


def _reasons(site: Site, file: Memory) -> Iterator[str]:
    newer = site.view.successor(file)
    if newer and newer.folder.author != file.folder.author and not _says_so(file):
        yield f"Superseded by {newer.full_name}: {handbook.line_of(site, newer)}"
    if file.status:
        return
    if (verdict := site.reviews.verdict(file)) and not verdict.is_ok:
        yield verdict_line(verdict)
    for raised in site.reviews.against(file):
        if raised.record.rule in ("conflict", "superseded"):
            yield f"At “{raised.record.quotes[0].text}”, a model-written {finding_line(raised)}"


def _says_so(file: Memory) -> bool:
    """Tell whether a memory's own frontmatter keeps it for the record."""
    return any(key.lower().startswith(("status", "superseded")) for key in file.extra)


def _files(site: Site) -> Iterator[Asset]:
    if not site.view.published:
        return
    projects = [one for one in site.view.projects.values() if any(f.author for f in one.folders)]
    days = (folder.collected for project in projects for folder in project.folders)
    collected = max(filter(None, days), default=None)
    for project in projects:
        if project.remote:
            yield Asset(briefing_path(project.remote), partial(_encoded, site, project, collected))


def _encoded(site: Site, project: Project, collected: date | None) -> bytes:
    return msgspec.json.encode(briefing(site, project, collected)).replace(b"<", rb"\u003c")


FEATURE = Feature(outputs=_files)
