"""Put compiled files together into a view."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.view import Backlink, Entry, Memory, Project, View
from mkdocs_agent_memory.links.entries import named_without_link
from mkdocs_agent_memory.links.resolver import fold, is_reference, stem
from mkdocs_agent_memory.memory.compiling import Compiled
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.memory.status import with_statuses
from mkdocs_agent_memory.memory.titles import link_title


def assemble(
    judgement: Judgement,
    compiled: Compiled,
    dates: Mapping[str, datetime],
    skipped: int,
    cache: Cache,
) -> View:
    """Group the compiled files by project, and work out the links between them.

    `dates` has the last change of each project that has instructions to show but no memory.
    """
    projects, marked = {}, with_statuses(compiled.files, cache)
    for source, folders in judgement.by_project():
        keys = {one.shown: [file.address.key for file in one.files] for one in folders}
        found = {one: [marked[k] for k in keys[one] if k in marked] for one in keys}
        shown = {folder: memories for folder, memories in found.items() if memories}
        if not shown and source.id not in dates:
            continue
        infos = sorted((folder.info for folder in source.folders), key=lambda info: info.inferred)
        projects[source.id] = Project(
            id=source.id,
            name=judgement.cleaner.string(source.name),
            folders=tuple(shown),
            indexes=_indexes(chain(*shown.values())),
            memories=tuple(m for one in shown.values() for m in _in_index_order(one, cache)),
            remote=judgement.remote(folders),
            repository=next((info.repository for info in infos if info.repository), None),
            changed=dates.get(source.id),
        )
    files = {m.key: m for p in projects.values() for m in (*p.indexes, *p.memories)}
    links, backlinks = _graph(files)
    return View(
        published=judgement.published,
        projects=projects,
        files=files,
        links=links,
        backlinks=backlinks,
        images=compiled.images,
        skipped=skipped,
        looked=tuple(judgement.cleaner.string(_short(path)) for path in judgement.library.looked),
        is_fallback=judgement.library.is_fallback,
    )


def _indexes(files: Iterable[Memory]) -> tuple[Memory, ...]:
    """Pick out the indexes, with those at the top of a folder first."""
    return tuple(sorted((f for f in files if f.is_index), key=lambda index: "/" in index.file))


def _in_index_order(files: list[Memory], cache: Cache) -> Iterable[Memory]:
    """Yield a folder's memories, with the titles and in the order that its indexes give them."""
    indexes = _indexes(files)
    memories = {memory.key: memory for memory in files if not memory.is_index}
    listings, entries = _follow_indexes(indexes, memories)
    own = [entry.key for listing in listings for entry in listing.entries if entry.is_own]
    for key in dict.fromkeys([*own, *entries]):
        if memory := memories.pop(key, None):
            found = sorted(entries[key], key=lambda entry: not entry.is_own)
            yield cache.call(_indexed, memory, found[0].line, *(entry.label for entry in found))
    named = [cache.call(named_without_link, one.body.text.value) for one in listings if memories]
    for memory in memories.values():
        is_unindexed = indexes and not any(is_named(memory.file, *one) for one in named)
        yield cache.call(replace, memory, unindexed=True) if is_unindexed else memory


def _follow_indexes(
    indexes: Iterable[Memory], memories: Mapping[str, Memory]
) -> tuple[list[Memory], dict[str, list[Entry]]]:
    """Return the indexes with the further ones that they lead to, and each memory's entries."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    listings = list(indexes)
    for listing in listings:  # it grows in the loop
        for entry in listing.entries:
            if entry.key not in entries and (hub := memories.get(entry.key)) and hub.entries:
                listings.append(hub)
            entries[entry.key].append(entry)
    return listings, entries


def is_named(file: str, names: frozenset[str], globs: tuple[str, ...]) -> bool:
    """Tell whether one of an index's bare names or globs stands for a file."""
    paths = (file, file.rpartition("/")[2])
    return fold(stem(file)) in names or any(fnmatchcase(p, glob) for glob in globs for p in paths)


def _indexed(memory: Memory, line: int, *labels: str | None) -> Memory:
    titles = (link_title(label, memory.name, memory.file) for label in labels)
    return replace(memory, title=next(filter(None, titles), memory.title), index_line=line)


def _graph(
    files: Mapping[str, Memory],
) -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[Backlink, ...]]]:
    """Collect each memory's links and backlinks.

    Indexes are left out: nearly every memory is in one, so it would say nothing.
    """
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
