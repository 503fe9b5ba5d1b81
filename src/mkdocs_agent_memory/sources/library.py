"""Read everything that was discovered."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.source import DateSource, Library, Note, Shelf, SourceProject
from mkdocs_agent_memory.sources.dates import git_dates
from mkdocs_agent_memory.sources.discover import Discovery, check_sources, discover
from mkdocs_agent_memory.sources.grouping import group
from mkdocs_agent_memory.sources.notes import read_folder
from mkdocs_agent_memory.sources.walk import real


def load_library(settings: Settings) -> Library:
    check_sources(settings)
    return read_library(discover(settings), settings)


def read_library(discovery: Discovery, settings: Settings) -> Library:
    by_source = defaultdict(list)
    for folder in discovery.folders:
        by_source[folder.source].append(folder)
    read = {f.path: read_folder(f, by_source[f.source]) for f in discovery.folders}
    committed = git_dates(
        real(path) for path, (notes, _) in read.items() if any(map(_is_undated, notes))
    )

    def dated(note: Note) -> Note:
        if not _is_undated(note) or note.path not in committed:
            return note
        return _with_date(note, *committed[note.path])

    # A repository's empty folder comes last, so that it takes no prefix from one with memory.
    filled = [f for f in discovery.folders if any(read[f.path])]
    bare = [f for f in discovery.folders if not (f.info.inferred or any(read[f.path]))]
    groups, hints = group(filled + bare, settings.pins)
    projects = tuple(
        SourceProject(
            one.id,
            one.name,
            tuple(
                Shelf(f, prefix, tuple(map(dated, read[f.path][0])), tuple(read[f.path][1]))
                for prefix, f in one.folders
            ),
        )
        for one in groups
    )
    said = (*discovery.hints, *hints)
    return Library(
        projects, discovery.looked, discovery.is_fallback, said, discovery.skipped_sources
    )


@memo.remembered
def _with_date(note: Note, modified: datetime, source: DateSource) -> Note:
    return replace(note, modified=modified, date_source=source)


def _is_undated(note: Note) -> bool:
    """A team's git only knows when a copy was committed, which may be long after the change."""
    return note.date_source == "file" and not note.original
