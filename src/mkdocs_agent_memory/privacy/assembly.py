"""Put screened files together into a view."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path

from mkdocs_agent_memory.links.resolver import is_reference
from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.source import Library
from mkdocs_agent_memory.model.view import Backlink, Memory, Project, View
from mkdocs_agent_memory.privacy.judging import Section
from mkdocs_agent_memory.privacy.report import Report
from mkdocs_agent_memory.privacy.screen import Entry, Screen, Screened
from mkdocs_agent_memory.privacy.titles import link_title


def make_view(library: Library, policy: Policy, *, published: bool) -> tuple[View, Report]:
    screen = Screen(library, policy, published=published)
    return assemble(screen), screen.report


def assemble(screen: Screen) -> View:
    projects, shown = {}, screen.shown()
    for id_, sections in groupby(screen.sections, lambda section: section.project.id):
        if project := _project(screen, list(sections), shown):
            projects[id_] = project
    files = {m.key: m for p in projects.values() for m in (*p.indexes, *p.memories)}
    links, backlinks = _graph(files)
    return View(
        published=screen.published,
        projects=projects,
        files=files,
        links=links,
        backlinks=backlinks,
        images=screen.images,
        skipped=len(screen.report.skipped),
        looked=tuple(screen.cleaner.string(_short(path)) for path in screen.library.looked),
        is_fallback=screen.library.is_fallback,
    )


def with_bare_projects(screen: Screen, view: View, changed: Mapping[str, datetime]) -> View:
    """Add the projects that have instructions to show but no memory, each with its date."""
    projects = {}
    for id_, sections in groupby(screen.sections, lambda section: section.project.id):
        if id_ in view.projects:
            projects[id_] = view.projects[id_]
        elif id_ in changed and (project := _project(screen, list(sections), {}, changed[id_])):
            projects[id_] = project
    return replace(view, projects=projects, skipped=len(screen.report.skipped))


def _project(
    screen: Screen,
    sections: list[Section],
    screened: Mapping[str, list[Screened]],
    changed: datetime | None = None,
) -> Project | None:
    shown = [
        (section, files) for section in sections if (files := screened.get(section.folder.key))
    ]
    if not (shown or changed):
        return None
    project = sections[0].project
    infos = [section.shelf.folder.info for section in sections]
    infos.sort(key=lambda info: info.inferred)
    indexes = [one.memory for _, files in shown for one in files if one.memory.is_index]
    remote = next((info.remote for info in infos if info.remote), None)
    return Project(
        id=project.id,
        name=screen.cleaner.string(project.name),
        folders=tuple(section.folder for section, _ in shown),
        indexes=tuple(sorted(indexes, key=lambda index: "/" in index.file)),
        memories=tuple(memory for _, files in shown for memory in _in_index_order(files)),
        remote=remote if remote and screen.cleaner.string(remote) == remote else None,
        repository=next((info.repository for info in infos if info.repository), None),
        changed=changed,
    )


def _in_index_order(files: list[Screened]) -> Iterable[Memory]:
    """A folder's memories, with the titles and the order that its indexes give them."""
    indexes = sorted((f for f in files if f.memory.is_index), key=lambda f: "/" in f.memory.file)
    memories = {one.memory.key: one.memory for one in files if not one.memory.is_index}
    entries: dict[str, list[Entry]] = defaultdict(list)
    for index in indexes:
        for entry in index.entries:
            entries[entry.key].append(entry)
    for key, found in entries.items():
        if memory := memories.pop(key, None):
            yield _indexed(memory, found[0].line, *(entry.label for entry in found))
    for memory in memories.values():
        yield _unindexed(memory) if indexes else memory


@memo.remembered
def _indexed(memory: Memory, line: int, *labels: str | None) -> Memory:
    titles = (link_title(label, memory.name, memory.file) for label in labels)
    return replace(memory, title=next(filter(None, titles), memory.title), index_line=line)


@memo.remembered
def _unindexed(memory: Memory) -> Memory:
    return replace(memory, unindexed=True)


def _graph(
    files: Mapping[str, Memory],
) -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[Backlink, ...]]]:
    """Indexes are left out: nearly every memory is in one, so it would say nothing."""
    links: dict[str, dict[str, None]] = {k: {} for k, m in files.items() if not m.is_index}
    backlinks: dict[str, list[Backlink]] = {key: [] for key in links}
    for key, outgoing in links.items():
        memory = files[key]
        for prose in memory.prose():
            for position, (link, target) in enumerate(prose.links()):
                if target.kind != "memory" or not is_reference(link, in_index=False):
                    continue
                other = target.keys[0]
                if other != key and other in links and other not in outgoing:
                    outgoing[other] = None
                    backlinks[other].append(Backlink(memory, prose, position))
    return (
        {key: tuple(found) for key, found in links.items()},
        {key: tuple(found) for key, found in backlinks.items()},
    )


def _short(path: Path) -> str:
    home = Path.home()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
