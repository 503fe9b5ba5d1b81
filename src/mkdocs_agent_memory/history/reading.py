"""From the repositories to the history of a view."""

import heapq
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from mkdocs_agent_memory.history.changes import Change, History
from mkdocs_agent_memory.history.log import MAX_COMMITS, Event, read_log
from mkdocs_agent_memory.history.publishing import PublishedEvents
from mkdocs_agent_memory.history.repository import (
    Repository,
    own_repositories,
    snapshot_repository,
    tree,
)
from mkdocs_agent_memory.history.scrubbing import Scrubber
from mkdocs_agent_memory.history.texts import Texts
from mkdocs_agent_memory.history.timelines import MAX_EVENTS, Timeline, Timelines
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.report import Report
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.judging import Judgement

MAX_DIFFS = 1000
"""For one repository."""
_EMAIL = re.compile(r"(?<!\S)\S*@\S*")

Shown = Mapping[Timeline, list[Event]]
"""The events of each file that the view may show."""


def read_history(judgement: Judgement, view: View, settings: Settings, cache: Cache) -> History:
    has_diffs = settings.publish_diffs or not view.published
    pasts, gaps, problems = _read(judgement, settings, cache)
    scrubber = Scrubber(view) if view.published and has_diffs else None
    shown = [_shown(past, view, scrubber) for past in pasts]
    if scrubber:
        _hide_todays(judgement, scrubber)
    changes: list[Change] = []
    for past, events in zip(pasts, shown, strict=True):
        texts = Texts(past, judgement, view, scrubber, cache) if has_diffs else None
        changes += _Changes(past, events, texts, judgement.cleaner, view).all()
    known = {change.memory.key for change in changes if not change.is_gone}
    changes += [_dated(memory) for memory in view.memories() if memory.key not in known]
    gaps += _unrecorded(pasts, view, settings)

    by_key = defaultdict(list)
    for change in changes:
        if not change.is_gone:
            by_key[change.memory.key].append(change)
    # By what is shown alone, so that the order says nothing of what is not.
    changes.sort(key=lambda change: change.memory.key)
    changes.sort(key=lambda change: change.when, reverse=True)
    # A problem names a folder of this machine, so a build says it in the terminal alone.
    notices, report = (
        (gaps, Report(notices=problems)) if view.published else ([*problems, *gaps], Report())
    )
    return History(tuple(changes), dict(by_key), has_diffs, tuple(dict.fromkeys(notices)), report)


def _read(
    judgement: Judgement, settings: Settings, cache: Cache
) -> tuple[list[Timelines], list[str], tuple[str, ...]]:
    """The timelines of each repository, what they lack, and why snapshots could not be read."""
    judged = {
        one.source.path: one for one in judgement.folders if not judgement.library.is_fallback
    }
    found, loose = own_repositories([one.source for one in judged.values()], cache)
    problems: tuple[str, ...] = ()
    try:
        snapshots, inside = snapshot_repository(loose if settings.snapshots else ())
        if snapshots:
            stored = cache.call(tree, snapshots)
            found[snapshots] = {p: folder for p, folder in inside.items() if p in stored}
    except UserError as error:
        problems = (f"Snapshots were not read: {error}.",)
    pasts, gaps = [], list[str]()
    for repository, folders in found.items():
        if folders and (log := cache.call(read_log, repository)) is not None:
            gaps += _gaps(repository, log.is_cut)
            pasts.append(
                Timelines(repository, {p: judged[f.path] for p, f in folders.items()}, log, cache)
            )
    return pasts, gaps, problems


def _gaps(repository: Repository, is_cut: bool) -> Iterator[str]:
    if repository.is_shallow:
        yield (
            "The clone is shallow, so older changes are missing. "
            "Run `git fetch --unshallow` before the build to get them."
        )
    if is_cut:
        yield f"History goes back {MAX_COMMITS:,} commits."


def _shown(past: Timelines, view: View, scrubber: Scrubber | None) -> Shown:
    """Also tells the scrubber what the old versions hide."""
    if not view.published:
        listed = (one for one in past.files if one.now or one.events[0].kind == "deleted")
        return {timeline: timeline.events[:MAX_EVENTS] for timeline in listed}
    published = PublishedEvents(past, view, with_diffs=scrubber is not None)
    shown = published.events()
    if scrubber:
        for timeline, events in shown.items():
            _hide_versions(past, timeline, published, scrubber, is_listed=bool(events))
    return shown


def _hide_versions(
    past: Timelines,
    timeline: Timeline,
    published: PublishedEvents,
    scrubber: Scrubber,
    *,
    is_listed: bool,
) -> None:
    now = timeline.now
    for version in set(timeline.versions()).difference(past.current):
        note = past.note(version)
        is_withheld = not published.allows(version) or bool(now and now.reason)
        if is_withheld or (version.file != now.note.file if now else not is_listed):
            scrubber.hide_name(version.file, note)
        if note and not note.is_index:
            scrubber.hide_text(note, whole=is_withheld)


def _hide_todays(judgement: Judgement, scrubber: Scrubber) -> None:
    for folder in judgement.folders:
        for file in folder.files:
            scrubber.hide_text(file.note, whole=bool(file.reason))
            if file.reason:
                scrubber.hide_name(file.note.file, file.note)


class _Changes:
    """Turns the shown events of one repository into changes."""

    def __init__(
        self, past: Timelines, shown: Shown, texts: Texts | None, cleaner: Cleaner, view: View
    ) -> None:
        self._past, self._shown, self._texts = past, shown, texts
        self._cleaner, self._view = cleaner, view
        every = [event for events in shown.values() for event in events]
        told = (event for event in every if texts and event.basis != "date")
        self._diffed = set(heapq.nlargest(MAX_DIFFS, told, key=lambda event: event.when))
        past.load(v for e in every if e in self._diffed for v in (e.new, e.old))
        self._reshaped = {(e.commit, e.version.prefix) for e in every if e.kind != "changed"}

    def all(self) -> Iterator[Change]:
        for timeline, events in self._shown.items():
            if self._texts and not self._diffed.isdisjoint(events):
                self._texts.hide_doubtful(timeline, events)
            now = self._view.files.get(timeline.now.address.key) if timeline.now else None
            memory = now or self._deleted(events)
            if memory and memory.folder.project in self._view.projects:
                yield from reversed(list(self._of_file(memory, now, events)))

    def _deleted(self, events: Sequence[Event]) -> Memory | None:
        if self._texts and events and events[0] in self._diffed and events[0].old:
            return self._texts.last_seen(events[0].old)
        return None

    def _of_file(self, memory: Memory, now: Memory | None, events: list[Event]) -> Iterator[Change]:
        """Oldest first."""
        seeds = Counter[str]()
        for event in reversed(events):
            texts = self._texts if event in self._diffed else None
            pair = texts.pair(event, now) if texts else None
            if self._says_nothing(event, pair, memory):
                continue
            when = self._when(event)
            seed = f"{memory.folder.key}{event.version.file} {when.isoformat()}"
            seeds[seed] += 1
            old = event.old if event.kind == "renamed" else None
            author = self._cleaner.string(_EMAIL.sub("", event.author or "")).strip()
            yield Change(
                event.kind,
                when,
                event.basis,
                memory.folder.author or author or None,
                memory,
                is_gone=not now,
                seed=f"{seed} {seeds[seed]}",
                old_file=texts.old_file(old) if texts and old else None,
                texts=pair,
            )

    def _when(self, event: Event) -> datetime:
        note = self._past.note(event.version) if event.basis == "date" else None
        return note.modified if note and note.date_source == "frontmatter" else event.when

    def _says_nothing(self, event: Event, pair: tuple[str, str] | None, memory: Memory) -> bool:
        """True for a change of white space, and for an index that only follows its memories."""
        if pair and event.kind == "changed" and pair[0].split() == pair[1].split():
            return True
        if not memory.is_index:
            return False
        if not (event.old and pair):
            return bool(self._view.projects[memory.folder.project].memories)
        lines = set(pair[0].splitlines()) ^ set(pair[1].splitlines())
        only_links = all("](" in line or "[[" in line for line in lines if line.strip())
        return only_links and (event.commit, event.version.prefix) in self._reshaped


def _dated(memory: Memory) -> Change:
    seed = f"{memory.folder.key}{memory.file} {memory.modified.isoformat()} 1"
    return Change("changed", memory.modified, "date", memory.folder.author, memory, False, seed)


def _unrecorded(pasts: Sequence[Timelines], view: View, settings: Settings) -> Iterator[str]:
    recorded = {folder.shown.key for past in pasts for folder in past.folders.values()}
    memories = sum(memory.folder.key not in recorded for memory in view.memories())
    if view.is_fallback:
        remedy = "Your own memory gets a history."
    elif not shutil.which("git"):
        remedy = "Install git to get one."
    elif settings.snapshots:
        remedy = "Keep the memory in git, or run `agent-memory snapshot`, to start one."
    else:
        remedy = "Keep the memory in git, or switch `history.snapshots` on, to start one."
    if memories:
        number = count(memories, "memory", "memories")
        yield f"No history is recorded for {number}, so only the last date is known. {remedy}"
