"""Say in a fix prompt where each file is."""

from collections.abc import Iterator, Sequence
from functools import partial

from mkdocs_agent_memory.checks.prompt import Record, prompt
from mkdocs_agent_memory.checks.rule import place_of
from mkdocs_agent_memory.core.machine import read_state
from mkdocs_agent_memory.core.report import Finding, Place
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.site.briefing import overruling
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.panels.findings import FindingIndex
from mkdocs_agent_memory.site.site import Site

_COPIES = """
A file with an `author` and no `path` is a copy of a colleague's memory. Leave it as it is: only \
its author can change it. After you have mended the others, tell me to run `agent-memory collect`.
"""
_OVERRULED = "A colleague's memory replaces it. Keep it for the record, or remove it."


def for_terminal(build: Build, findings: Sequence[Finding]) -> str:
    """Write the prompt for all findings. A copy from this machine gets its original's path."""
    site, state = Site(build), read_state()
    copies = {
        one.shown.key: one.shown.origin for one in build.judgement.folders if one.shown.origin
    }
    tops = {key: state and state.originals.get(origin) for key, origin in copies.items()}

    def locate(place: Place) -> Record:
        record, top = place_record(site, place), tops.get(place.folder)
        return {**record, "path": f"{top}/{place.file}"} if top and not place.root else record

    own = (file for file in build.view.files.values() if tops.get(file.folder.key))
    findings = [*findings, *_overruled(site, own)]
    has_copies = any(finding.place.folder in copies for finding in findings)
    return prompt(findings, locate, len(findings)) + _COPIES * has_copies if findings else ""


def _overruled(site: Site, files: Iterator[Memory]) -> Iterator[Finding]:
    """Yield the corrections that are no check's finding: only the original has to learn of them."""
    for file in files:
        if (newer := overruling(site, file)) and not newer.withheld:
            message = f"Superseded by {newer.full_name}."
            yield Finding("superseded", "warning", place_of(file), 1, message, _OVERRULED)


def for_project(site: Site, project: str) -> str:
    findings = site.derived(FindingIndex).by_project.get(project, ())
    return prompt(findings, partial(place_record, site))


def place_record(site: Site, place: Place) -> Record:
    if file := file_links.file_at(site, place):
        return file_record(site, file)
    folder = site.derived(FindingIndex).folders.get(place.folder)
    author, subagent = (folder.author, folder.subagent) if folder else (None, None)
    return _filled(author=author, subagent=subagent, file=place.file)


def file_record(site: Site, file: Memory) -> Record:
    index, line = site.derived(_index_entries).get(file.key, (None, None))
    return _filled(
        author=file.folder.author,
        subagent=file.folder.subagent,
        file=file.file,
        path=file_links.local_path(site, file),
        in_repository=file_links.is_instruction(site, file),
        index=index and (file_links.local_path(site, index) or index.file),
        index_line=not site.view.published and line,  # a gap would tell of a withheld entry
    )


def _index_entries(site: Site) -> dict[str, tuple[Memory, int]]:
    """Find the index and the line of each memory's first entry in its own folder."""
    entries: dict[str, tuple[Memory, int]] = {}
    for project in site.view.projects.values():
        for index in project.indexes:
            for entry in index.entries:
                if site.view.files.get(entry.key, index).folder == index.folder:
                    entries.setdefault(entry.key, (index, entry.line))
    return entries


def _filled(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}
