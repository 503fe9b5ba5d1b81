"""Write for each project what `recall` tells an agent: its standing rules, and its corrections.

The file is named after the project's remote, so that a reader needs one request to find it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial

import msgspec

from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.source import DateSource
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site import handbook
from mkdocs_agent_memory.site.labels import finding_line, verdict_line
from mkdocs_agent_memory.site.labels import person as person
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import ASSETS, Site

_MAX_QUOTE = 150


class StandingRule(msgspec.Struct):
    line: str
    authors: list[str]
    confirmed_by: list[str]
    day: date
    is_disputed: bool = False


class Correction(msgspec.Struct):
    """What the team says against one memory."""

    author: str
    origin: str | None
    """Stands for the folder that it was collected from, which only its own machine can tell."""
    file: str
    reasons: list[str]
    dated: tuple[datetime, DateSource] | None = None
    collected: date | None = None
    """With `dated`, it tells whether the original has changed since."""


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
    folders = (file.folder for file in (*project.indexes, *project.memories))
    authors = {one.origin: one.author for one in folders if one.origin and one.author}
    rules = list(_rules(site, project))
    return Briefing(project.id, collected, authors, rules, corrections(site, project))


def _rules(site: Site, project: Project) -> Iterator[StandingRule]:
    """Yield each rule once, though its author may have it on several machines."""

    def said(memory: Memory) -> tuple[str, str]:
        return person(memory.folder.author), handbook.line_of(site, memory) or memory.title

    lessons = [one for one in handbook.standing_rules(site, project) if one[0].folder.author]
    disputed = {said(one) for lesson in lessons for one in lesson if _is_disputed(site, one)}
    seen: set[tuple[str, str]] = set()
    for lesson in lessons:
        if not seen.issuperset(lines := list(map(said, lesson))):
            seen.update(lines)
            yield StandingRule(
                lines[0][1],
                [memory.folder.author or "" for memory in lesson],
                sorted(filter(None, handbook.confirmers(site, lesson))),
                max(memory.modified for memory in lesson).date(),
                not disputed.isdisjoint(lines),
            )


def _is_disputed(site: Site, memory: Memory) -> bool:
    """Tell whether a text that nobody has marked wrong contradicts it or replaces a passage."""
    for finding, _ in site.findings.by_file.get(memory.key, ()):
        is_replaced = finding.rule == "superseded" and finding.place.key == memory.key
        if is_replaced or finding.rule == "conflict":
            sides = (site.view.files.get(key or "") for key in (finding.place.key, *finding.others))
            if not any(map(site.reviews.is_wrong, filter(None, sides))):
                return True
    return False


def corrections(site: Site, project: Project) -> list[Correction]:
    """List the memories that are marked wrong, superseded or contradicted, and not yet mended."""
    found = []
    for file in (*project.indexes, *project.memories):
        folder, dated = file.folder, (file.modified, file.date_source)
        if folder.author and (reasons := list(_reasons(site, file))):
            found.append(
                Correction(
                    folder.author, folder.origin, file.file, reasons, dated, folder.collected
                )
            )
    return found


def overruling(site: Site, file: Memory) -> Memory | None:
    """Return a colleague's memory that supersedes this one, unless this one says so itself."""
    newer = site.view.successor(file)
    is_theirs = newer and person(newer.folder.author) != person(file.folder.author)
    return newer if is_theirs and not _says_so(file) else None


def _reasons(site: Site, file: Memory) -> Iterator[str]:
    if newer := overruling(site, file):
        yield f"Superseded by {newer.full_name}: {handbook.line_of(site, newer)}"
    if file.status:
        return
    if (verdict := site.reviews.verdict(file)) and not verdict.is_ok:
        yield verdict_line(verdict)
    yield from site.derived(_contradictions).get(file.key, ())


def _contradictions(site: Site) -> dict[str, list[str]]:
    """Say by each file's key what agents have found against it. A conflict has two sides."""
    found = defaultdict(list)
    for raised in site.reviews.shown_findings():
        rule, quotes = raised.record.rule, raised.record.quotes
        sides = [
            (spot.file, cut_short(quote.text, _MAX_QUOTE))
            for spot, quote in zip(raised.spots, quotes, strict=True)
        ]
        orders = {"conflict": (sides, sides[::-1]), "superseded": (sides,)}.get(rule, ())
        for (file, own), *others in {one[0][0].key: one for one in orders}.values():
            if not any(site.reviews.is_wrong(other) for other, _ in others):
                there = "".join(f", where {one.full_name} says “{text}”" for one, text in others)
                found[file.key].append(f"At “{own}”{there}, a model-written {finding_line(raised)}")
    return found


def _says_so(file: Memory) -> bool:
    """Tell whether a memory's own frontmatter keeps it for the record."""
    return any(key.lower().startswith(("status", "superseded")) for key in file.extra)


def outputs(site: Site) -> Iterator[Asset]:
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
