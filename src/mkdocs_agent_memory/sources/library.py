"""Read everything that was discovered."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import DateSource, Library, Note, SourceFolder
from mkdocs_agent_memory.core.urls import slugify
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.dates import git_dates
from mkdocs_agent_memory.sources.discover import Discovery
from mkdocs_agent_memory.sources.notes import read_folders
from mkdocs_agent_memory.sources.projects import group, with_checkouts
from mkdocs_agent_memory.sources.stamps import stamp
from mkdocs_agent_memory.sources.walk import real


def read_library(discovery: Discovery, settings: Settings, cache: Cache) -> Library:
    folders = [_with_remote_name(one, cache) for one in read_folders(discovery.folders, cache)]
    folders = with_checkouts(folders)
    committed = git_dates(real(f.path) for f in folders if any(map(_is_undated, f.notes)))

    def dated(note: Note) -> Note:
        if not _is_undated(note) or note.path not in committed:
            return note
        return cache.call(_with_date, note, *committed[note.path])

    filled = [replace(f, notes=tuple(map(dated, f.notes))) for f in folders if f.notes or f.skipped]
    # A repository's empty folder comes last, so that it takes no prefix from one with memory.
    bare = [f for f in folders if not (f.info.inferred or f.notes or f.skipped)]
    projects, hints = group(filled + bare, settings.pins)
    said = (*discovery.hints, *hints, *_refusals(folders, committed))
    emptied = tuple(f for f in folders if f.info.inferred and not (f.notes or f.skipped))
    said += tuple(
        f"{one.info.name} has no memory, only {count(len(one.ignored), 'file')} such as logs."
        for one in emptied
        if one.ignored
    )
    looked, unread = discovery.looked, discovery.skipped_sources
    return Library(tuple(projects), looked, discovery.is_fallback, said, unread, emptied)


def _with_remote_name(folder: SourceFolder, cache: Cache) -> SourceFolder:
    """Add the remote's name, by which a team calls a project whatever each clone is called."""
    info = folder.info
    remote = info.remote
    if not remote and info.repository and (config := stamp(info.repository / ".git/config")):
        remote = cache.call(git.remote_as_of, info.repository, config)
    if not remote:
        return folder
    name = remote.rpartition("/")[2]
    return replace(folder, info=replace(info, other_names=(*info.other_names, name, slugify(name))))


def _refusals(folders: list[SourceFolder], committed: Iterable[Path]) -> Iterator[str]:
    """Yield a line for each repository that git refuses. One that gave dates is not asked."""
    answered = {git.root_of(folder) for folder in {file.parent for file in committed}}
    for root in dict.fromkeys(git.root_of(real(folder.path)) for folder in folders):
        if root and root not in answered and git.is_unsafe(root):
            yield (
                f"Git refuses the repository {root} as unsafe, because another user owns it. "
                "Its history is not read, and its instruction files are not published. If you "
                "trust it, run "
                f"`git config --global --add safe.directory {shlex.quote(str(root))}`."
            )


def _with_date(note: Note, modified: datetime, source: DateSource) -> Note:
    return replace(note, modified=modified, date_source=source)


def _is_undated(note: Note) -> bool:
    """Tell whether git should date it. A team's copy may be committed long after the change."""
    return note.date_source == "file" and not note.original
