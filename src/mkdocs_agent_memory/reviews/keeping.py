"""Add records to the reviews folder, and remove those that have lapsed."""

import re
from pathlib import Path

from msgspec.structs import replace

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.cache import NO_CACHE
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.memory.judging import JudgedFolder, Judgement
from mkdocs_agent_memory.reviews import folder
from mkdocs_agent_memory.reviews.current import holding, owner_of
from mkdocs_agent_memory.reviews.published import Published
from mkdocs_agent_memory.reviews.records import (
    AgentFinding,
    ModelWritten,
    Record,
    Seen,
    named_files,
)
from mkdocs_agent_memory.reviews.words import rare_words
from mkdocs_agent_memory.sources.instruction_files import place_of
from mkdocs_agent_memory.sources.walk import children

_PREFIX = re.compile(r"(?:(?:by|tool|local|agent|part)--[^/]+/)*")
"""The part of a file's name that says which of its project's memory folders it is in."""


class Keeper:
    """Changes the reviews folder. It takes the published view, so it can write nothing hidden."""

    def __init__(self, judgement: Judgement, published: Published, settings: Settings) -> None:
        assert judgement.published
        self._judgement, self._published, self._settings = judgement, published, settings
        self.top = settings.reviews_folder
        self._folders = {project.id: folders for project, folders in judgement.by_project()}

    def add(self, record: Record, about: Memory) -> Path:
        """Mask a record, and write it into the folder of the project that it is about."""
        if not self._settings.reviews:
            storage.private_state_folder()
        name = self._names(about.folder.project)[0]
        record = self._published.safe(record, about)
        if isinstance(record, ModelWritten):
            record = replace(record, rare=rare_words(record, self._published.files_with(about)))
        return folder.write(self.top / name, record)

    def tidy(self, *, has_all_sources: bool) -> int:
        """Remove what has lapsed, mask the rest by today's rules, and count what went.

        A record about something that this run has not read may be a colleague's, and stays. With
        `has_all_sources` there is no such thing, so what is not found is gone.
        """
        is_all = has_all_sources and not self._judgement.library.skipped_sources
        projects = {name: id_ for id_ in self._folders for name in self._names(id_)}
        removed = 0
        for place in children(self.top):
            project = projects.get(place.name)
            if not project and is_all:  # else it may be of a project that this run has not read
                project = owner_of(place, self._published, NO_CACHE)
            if project or is_all:
                removed += self._tidy(place, project or "", is_all)
        return removed

    def _tidy(self, place: Path, project: str, is_all: bool) -> int:
        records = {p: one for p, one in folder.read(place, NO_CACHE) if not isinstance(one, str)}
        seen = {path: one for path, one in records.items() if isinstance(one, Seen)}
        removed: list[Record] = []
        for path, record in (pair for pair in records.items() if pair[0] not in seen):
            if held := holding(record, project, self._published):
                self._renew(path, record, held.record)
            elif self._is_lapsed(record, self._folders.get(project, []), is_all):
                self._renew(path, record, None)
                removed.append(record)
        current = set(map(self._published.text_id, self._published.by_project.get(project, ())))
        # If a text comes back after its finding has gone, it has to be read again.
        forgets = any(isinstance(record, AgentFinding) for record in removed)
        for path, one in seen.items():
            texts = tuple(text for text in one.texts if text in current)
            # What screening has read may be held back now, so only the end of a project ends that.
            if not project or (one.task == "review" and (forgets or not texts)):
                self._renew(path, one, replace(one, texts=texts) if texts else None)
        return len(removed)

    def _renew(self, path: Path, old: Record, new: Record | None) -> None:
        if new != old and (not new or folder.write(path.parents[1], new) != path):
            storage.remove(path, self.top)

    def _is_lapsed(self, record: Record, folders: list[JudgedFolder], is_all: bool) -> bool:
        """Tell whether a record that does not hold is known to be over, or only not checked."""
        names, project = named_files(record), folders[0].project.id if folders else ""
        missing = [name for name in names if not self._published.named(f"{project}/{name}")]
        return not missing or any(_was_looked_for(name, folders, is_all) for name in missing)

    def _names(self, project: str) -> list[str]:
        return folder.folder_names(project, self._judgement.remote(self._folders[project]))


def _was_looked_for(name: str, folders: list[JudgedFolder], is_all: bool) -> bool:
    """Tell whether a file that is not published is withheld or deleted, and not merely unread."""
    file = _PREFIX.sub("", name, count=1)
    for one in folders:
        if one.source.prefix + file == name:
            is_unreadable = any(
                file.startswith(skipped.file) or skipped.file == "."
                for skipped in one.source.skipped
            )
            needs_repository = place_of(file) and one.source.info.inferred
            return not is_unreadable and (is_all or not needs_repository)
    return is_all
