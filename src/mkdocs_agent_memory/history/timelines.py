"""Follow each file through its renames, and read its old versions. None of it is safe to show."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import Note, SourceFolder
from mkdocs_agent_memory.history.log import Event, Log, Version, versions
from mkdocs_agent_memory.history.repository import (
    Repository,
    blobs,
    deleted,
    on_disk,
    open_repository,
    prefix_in,
    tree,
)
from mkdocs_agent_memory.memory.judging import JudgedFile, JudgedFolder, Judgement, judge
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.dates import from_timestamp
from mkdocs_agent_memory.sources.files import decode
from mkdocs_agent_memory.sources.notes import INDEX, is_memory, make_note
from mkdocs_agent_memory.sources.projects import group
from mkdocs_agent_memory.sources.walk import real

MAX_EVENTS = 20
"""The most events that are shown of one file."""
MAX_READ = 200
"""The most events of one file that are read to find those, as some say nothing."""


@dataclass(slots=True, eq=False)
class Timeline:
    """One file under all of its names."""

    now: JudgedFile | None
    events: list[Event] = field(default_factory=list)
    """Newest first."""


def judge_emptied(judgement: Judgement, settings: Settings, cache: Cache) -> Judgement:
    """Judge the folders whose last memory was deleted, for the local view.

    Nothing says that such a project was ever published, so no published history has it.
    """
    library = judgement.library
    living = [folder for project in library.projects for folder in project.folders]
    emptied = [*library.emptied, *_removed_from_git(living, cache)]
    paths = {folder.path for folder in emptied}
    projects = []
    for project in group([*living, *emptied], settings.pins)[0] if emptied else ():
        if own := tuple(folder for folder in project.folders if folder.path in paths):
            projects.append(replace(project, folders=own))
    library = replace(library, projects=tuple(projects))
    return judge(library, judgement.cleaner.policy, False, {}, cache)


class Timelines:
    """The timeline of each file in one repository."""

    def __init__(
        self, repository: Repository, folders: Mapping[str, JudgedFolder], log: Log, cache: Cache
    ) -> None:
        self.folders = folders
        self.current: dict[Version, JudgedFile] = {}
        self.repository, self._cache = repository, cache
        self.committed = cache.call(tree, repository)
        """For each folder's prefix, the blob of each of its files in the last commit."""
        self._notes: dict[Version, Note | None] = {}
        self._on_disk = {(p, note.file) for p, one in folders.items() for note in one.source.notes}
        events = [*self._unrecorded(), *filter(None, map(self._within, log.events))]
        self.files = self._follow(events)
        self._drop_line_endings()

    def load(self, events: Iterable[Event]) -> None:
        """Read the old versions on both sides of the events, in one batch."""
        wanted = [v for v in versions(events) if v not in self.current and v not in self._notes]
        ids = tuple(dict.fromkeys(version.blob for version in wanted))
        found = self._cache.call(blobs, self.repository, ids)
        for version in dict.fromkeys(wanted):
            source, data = self.folders[version.prefix].source, found.get(version.blob)
            self._notes[version] = self._cache.call(
                _old_note, source.agent, source.path, version.file, data
            )

    def note(self, version: Version) -> Note | None:
        """Return the version's note, or None if it cannot be read or was not loaded."""
        judged = self.current.get(version)
        return judged.note if judged else self._notes.get(version)

    def _within(self, event: Event) -> Event | None:
        """Drop each side of an event that is not memory, and the event if neither is."""
        old, new = (
            v if v and self._is_memory(v.prefix, v.file) else None for v in (event.old, event.new)
        )
        if old is event.old and new is event.new:
            return event
        return event._replace(old=old, new=new) if old or new else None

    def _is_memory(self, prefix: str, file: str) -> bool:
        if (prefix, file) in self._on_disk:  # as most are, and testing a name is slow
            return True
        return prefix in self.folders and is_memory(self.folders[prefix].source, file)

    def _unrecorded(self) -> Iterator[Event]:
        """Yield an event for each way in which the disk differs from the last commit."""
        digits = len(self.repository.head)
        for prefix, folder in self.folders.items():
            stored = self.committed.get(prefix, {})
            known = {file: stored[file] for file in stored if self._is_memory(prefix, file)}
            # Git removes a folder with its last file. Any other that is missing may be unmounted.
            is_removed = self.repository.root and not os.path.lexists(folder.source.path)
            gone = {f: known[f] for f in (known if is_removed else deleted(folder.source, known))}
            moved = {blob: file for file, blob in gone.items()}
            for judged in folder.files:
                note = judged.note
                blob, seconds = on_disk(note, self._cache, digits) or (known.get(note.file, ""), 0)
                new = Version(prefix, note.file, blob)
                self.current[new] = judged
                if blob == known.get(note.file):
                    continue
                was = note.file if note.file in known else moved.pop(blob, None)
                if was:
                    gone.pop(was, None)
                    old = Version(prefix, was, known[was])
                    yield Event(0, from_timestamp(seconds), "unrecorded", None, old, new)
                else:
                    yield Event(0, note.modified, "unrecorded", None, None, new)
            for file, blob in gone.items():
                old = Version(prefix, file, blob)
                yield Event(0, _folder_time(folder), "unrecorded", None, old, None)

    def _follow(self, events: Iterable[Event]) -> list[Timeline]:
        named = {version.place: Timeline(judged) for version, judged in self.current.items()}
        timelines = list(named.values())
        for event in events:
            last = event.version
            if last.place not in named:
                timelines.append(named.setdefault(last.place, Timeline(None)))
            timeline = named[last.place]
            if event.old and event.old.place != last.place:
                del named[last.place]
                other = named.get(event.old.place)
                if other and not other.now and all(e.kind == "changed" for e in other.events):
                    # Edited under its old name on one branch, and renamed on another.
                    timeline.events = sorted(timeline.events + other.events, key=lambda e: e.commit)
                    other.events = []
                named[event.old.place] = timeline
            timeline.events.append(event)
        return [timeline for timeline in timelines if timeline.now or timeline.events]

    def _drop_line_endings(self) -> None:
        """Drop the edits that only change line endings, which a checkout may do to every file."""
        edited = [
            (timeline, timeline.now, event.old)
            for timeline in self.files
            for event in timeline.events[:1]
            if timeline.now and event.old and not event.commit and event.kind == "changed"
        ]
        self.load(timeline.events[0] for timeline, _, _ in edited)
        for timeline, now, old in edited:
            then = self.note(old)
            if then and (then.frontmatter, then.body) == (now.note.frontmatter, now.note.body):
                self.current[old] = now
                del timeline.events[0]


def is_index(file: str) -> bool:
    return file.rpartition("/")[2].lower() == INDEX.lower()


def _removed_from_git(living: list[SourceFolder], cache: Cache) -> Iterator[SourceFolder]:
    """Yield the emptied folders of a projects root, which only git's log still knows of."""
    roots = {one.source: one for one in living if one.path.parent.parent == one.source}
    for source, sibling in roots.items():
        top = git.root_of(real(source)) if slugs.is_slug(sibling.path.parent.name) else None
        repository = top and open_repository(top, [prefix_in(top, real(source))])
        for slug in cache.call(_slugs_ever, repository) if repository else ():
            if not os.path.lexists(path := Path(source, slug, "memory")):
                info = slugs.info(path.parent)
                yield SourceFolder(path, source, info, sibling.agent, sibling.author)


def _slugs_ever(repository: Repository) -> list[str]:
    added = repository.git(
        *("log", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--format="),
        *(repository.head, "--", *repository.scope()),
    )
    place = rf"(?:^|\0)\n?{re.escape(repository.prefixes[0])}([^/\0]+)/memory/"
    return sorted(set(re.findall(place, os.fsdecode(added or b""))))


def _old_note(agent: str, folder: Path, file: str, data: bytes | None) -> Note | None:
    if data is None:
        return None
    try:
        text = decode(data)
        return make_note(agent, None, file, folder / file, text, from_timestamp(0), is_index(file))
    except UnreadableError:
        return None


def _folder_time(folder: JudgedFolder) -> datetime:
    """Return when the folder, or the nearest one left above it, last lost or gained an entry."""
    for path in (folder.source.path, *folder.source.path.parents):
        with suppress(OSError):
            return from_timestamp(path.stat().st_mtime)
    return from_timestamp(0)
