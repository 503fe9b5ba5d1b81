"""From the repositories to the history of a view."""

import heapq
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from mkdocs_agent_memory.history.changes import Change, History
from mkdocs_agent_memory.history.log import MAX_COMMITS, Event, read_log
from mkdocs_agent_memory.history.publishing import PublishedEvents
from mkdocs_agent_memory.history.repository import own_repositories, snapshot_repository, tree
from mkdocs_agent_memory.history.scrubbing import Scrubber
from mkdocs_agent_memory.history.texts import Texts
from mkdocs_agent_memory.history.timelines import MAX_EVENTS, Timeline, Timelines
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.privacy.screen import Screen

MAX_DIFFS = 1000
"""For one repository."""
_EMAIL = re.compile(r"(?<!\S)\S*@\S*")

Kept = Mapping[Timeline, list[Event]]


def read_history(screen: Screen, view: View, settings: Settings) -> History:
    has_diffs = settings.publish_diffs or not view.published
    notices: list[str] = []
    pasts = list(_pasts(screen, view, settings, notices))
    scrubber = Scrubber(view) if view.published and has_diffs else None
    kept = [(past, _kept(past, view, scrubber)) for past in pasts]
    for section in screen.sections if scrubber else ():
        for judged in section.files:
            assert scrubber
            scrubber.hide_text(judged.note, whole=bool(judged.reason))
            if judged.reason:
                scrubber.hide_name(judged.note.file, judged.note)
    changes: list[Change] = []
    for past, events in kept:
        texts = Texts(past, screen, view, scrubber) if has_diffs else None
        changes += _changes(past, events, texts, screen, view)
    known = {change.memory.key for change in changes if not change.is_gone}
    changes += [_dated(memory) for memory in view.memories() if memory.key not in known]
    recorded = {section.folder.key for past in pasts for section in past.sections.values()}
    if bare := sum(memory.folder.key not in recorded for memory in view.memories()):
        notices.append(_no_history(bare, view, settings))
    by_key = defaultdict(list)
    for change in changes:
        if not change.is_gone:
            by_key[change.memory.key].append(change)
    # By what is shown alone, so that the order says nothing of what is not.
    changes.sort(key=lambda change: change.memory.key)
    changes.sort(key=lambda change: change.when, reverse=True)
    return History(tuple(changes), dict(by_key), has_diffs, tuple(dict.fromkeys(notices)))


def _pasts(
    screen: Screen, view: View, settings: Settings, notices: list[str]
) -> Iterator[Timelines]:
    if view.is_fallback:
        return
    sections = {id(section.shelf): section for section in screen.sections}
    found, loose = own_repositories([section.shelf for section in screen.sections])
    try:
        snapshots, inside = snapshot_repository(loose if settings.snapshots else ())
        if snapshots:
            stored = tree(snapshots)
            found[snapshots] = {p: shelf for p, shelf in inside.items() if p in stored}
    except UserError as error:
        # It names a folder of this machine, so a build says it in the terminal alone.
        readers = screen.report.notices if view.published else notices
        readers.append(f"Snapshots were not read: {error}.")
    for repository, shelves in found.items():
        if not shelves or (log := read_log(repository)) is None:
            continue
        if repository.is_shallow:
            notices.append(
                "The clone is shallow, so older changes are missing. "
                "Run `git fetch --unshallow` before the build to get them."
            )
        if log.is_cut:
            notices.append(f"History goes back {MAX_COMMITS:,} commits.")
        yield Timelines(repository, {p: sections[id(shelf)] for p, shelf in shelves.items()}, log)


def _kept(past: Timelines, view: View, scrubber: Scrubber | None) -> Kept:
    if not view.published:
        shown = (
            timeline
            for timeline in past.files
            if timeline.now or timeline.events[0].kind == "deleted"
        )
        return {timeline: timeline.events[:MAX_EVENTS] for timeline in shown}
    gate = PublishedEvents(past, view, with_diffs=scrubber is not None)
    kept = gate.events()
    for timeline in past.files if scrubber else ():
        for version in set(timeline.versions()).difference(past.current):
            assert scrubber
            note = past.note(version)
            is_withheld = not gate.allows(version) or bool(timeline.now and timeline.now.reason)
            is_renamed = timeline.now and version.file != timeline.now.note.file
            if is_withheld or is_renamed or not (timeline.now or kept[timeline]):
                scrubber.hide_name(version.file, note)
            if note and not note.is_index:
                scrubber.hide_text(note, whole=is_withheld)
    return kept


def _changes(
    past: Timelines, kept: Kept, texts: Texts | None, screen: Screen, view: View
) -> Iterator[Change]:
    every = [event for events in kept.values() for event in events]
    told = (event for event in every if event.basis != "date")
    diffed = set(heapq.nlargest(MAX_DIFFS, told, key=lambda e: e.when) if texts else ())
    past.load(v for e in every if e in diffed for v in (e.new, e.old))
    reshaped = {(e.commit, (e.new or e.old or ("",))[0]) for e in every if e.kind != "changed"}
    person = cache(lambda name: screen.cleaner.string(_EMAIL.sub("", name or "")).strip() or None)
    for timeline, events in kept.items():
        if texts and not diffed.isdisjoint(events):
            texts.close_doubtful(timeline, events)
        now = view.files.get(timeline.now.address.key) if timeline.now else None
        memory = now
        if texts and events and not now and events[0] in diffed and events[0].old:
            memory = texts.last_seen(events[0].old)
        if not memory or memory.folder.project not in view.projects:
            continue
        found, seeds = [], Counter[str]()
        for event in reversed(events):
            version = event.new or event.old
            assert version
            pair = texts.pair(event, now) if texts and event in diffed else None
            if pair and event.kind == "changed" and pair[0].split() == pair[1].split():
                continue
            beside_others = (event.commit, version.prefix) in reshaped
            if memory.is_index and _is_bookkeeping(event, pair, memory, view, beside_others):
                continue
            when = event.when
            if event.basis == "date" and (note := past.note(version)):
                when = note.modified if note.date_source == "frontmatter" else when
            seed = f"{memory.folder.key}{version.file} {when.isoformat()}"
            seeds[seed] += 1
            is_named = texts and event.kind == "renamed" and event in diffed
            found.append(
                Change(
                    event.kind,
                    when,
                    event.basis,
                    memory.folder.author or person(event.author),
                    memory,
                    is_gone=not now,
                    seed=f"{seed} {seeds[seed]}",
                    old_file=texts.old_file(event.old)
                    if texts and is_named and event.old
                    else None,
                    texts=pair,
                )
            )
        yield from reversed(found)


def _is_bookkeeping(
    event: Event, pair: tuple[str, str] | None, index: Memory, view: View, beside_others: bool
) -> bool:
    """An index that only follows its memories says nothing that their own changes do not."""
    if not (event.old and pair):
        return bool(view.projects[index.folder.project].memories)
    lines = set(pair[0].splitlines()) ^ set(pair[1].splitlines())
    return beside_others and all("](" in line or "[[" in line for line in lines if line.strip())


def _dated(memory: Memory) -> Change:
    seed = f"{memory.folder.key}{memory.file} {memory.modified.isoformat()} 1"
    return Change("changed", memory.modified, "date", memory.folder.author, memory, False, seed)


def _no_history(memories: int, view: View, settings: Settings) -> str:
    if view.is_fallback:
        remedy = "Your own memory gets a history."
    elif not shutil.which("git"):
        remedy = "Install git to get one."
    elif settings.snapshots:
        remedy = "Keep the memory in git, or run `agent-memory snapshot`, to start one."
    else:
        remedy = "Keep the memory in git, or switch `history.snapshots` on, to start one."
    number = count(memories, "memory", "memories")
    return f"No history is recorded for {number}, so only the last date is known. {remedy}"
