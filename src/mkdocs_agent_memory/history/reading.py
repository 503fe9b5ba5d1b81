"""Read the history of a view from its repositories."""

import heapq
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UserError, count
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.urls import file_path
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.history.changes import Change, History, Origin, Wording
from mkdocs_agent_memory.history.host import origins
from mkdocs_agent_memory.history.log import MAX_COMMITS, Event, Version, read_log
from mkdocs_agent_memory.history.publishing import Shown, shown_events, unpublishable_names
from mkdocs_agent_memory.history.repository import (
    Repository,
    by_prefix,
    open_repository,
    own_repositories,
    recorded,
    started_after,
    tree,
)
from mkdocs_agent_memory.history.texts import Scrubber, Texts
from mkdocs_agent_memory.history.timelines import MAX_EVENTS, MAX_READ, Timelines, judge_emptied
from mkdocs_agent_memory.links.resolver import fold, stem
from mkdocs_agent_memory.memory.judging import JudgedFolder, Judgement, Redactor
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.sources.stamps import stamp

_TARGET = re.compile(r"(?<=\]\()[^()#\n]+|(?<=\[\[)[^\[\]|#\n]+|(?<![\w./-])[\w./-]+\.md\b")
_MAX_DIFFS = 1000
"""The most diffs that are made for one repository, and the most that stand in for unlisted ones."""
_MAX_NAMED = 3
_EMAIL = re.compile(r"(?<!\S)\S*@\S*")


def read_history(judgement: Judgement, view: View, settings: Settings, cache: Cache) -> History:
    has_diffs = settings.publish_diffs or not view.published
    folders, redactors, names = _folders(judgement, view, settings, cache)
    pasts, gaps, problems = _read_timelines([] if view.is_fallback else folders, settings, cache)
    stamps = {path: stamp(path) for path in _reflogs(pasts)}
    scrubber = Scrubber(judgement, view) if view.published and has_diffs else None
    # For all repositories first, since what one hides must stay out of the others' diffs too.
    shown = [shown_events(past, view, scrubber) for past in pasts]
    changes: list[Change] = []
    found: dict[str, Origin] = {}
    cut: list[Memory] = []
    for past, events in zip(pasts, shown, strict=True):
        texts = Texts(past, redactors, view, scrubber, cache) if has_diffs else None
        reader = _Changes(past, events, texts, judgement.cleaner, view, names, cache)
        changes += reader.all()
        cut += (memory for memory in reader.cut if memory.folder.project in names)
        found.update(o for o in origins(past, judgement.cleaner, cache) if o[0] in view.files)
    changes = [change for change in changes if change.memory.folder.project in names]
    known = {change.memory.key for change in changes if not change.is_gone}
    changes += [_dated(memory) for memory in view.memories() if memory.key not in known]
    gaps += (*_cut_notice(cut), *_unrecorded_notice(pasts, view, settings))

    by_key: dict[str, list[Change]] = {}
    for change in changes:
        if not change.is_gone:
            by_key.setdefault(change.memory.key, []).append(change)
    # By what is shown alone, so that the order says nothing of what is not.
    changes.sort(key=lambda change: change.memory.key)
    changes.sort(key=lambda change: change.when, reverse=True)
    # A problem names a folder of this machine, so a build says it in the terminal alone.
    notices, report = (
        (gaps, Report(notices=problems)) if view.published else ([*problems, *gaps], Report())
    )
    said = tuple(dict.fromkeys(notices))
    cut_keys = frozenset(memory.key for memory in cut)
    return History(tuple(changes), by_key, has_diffs, said, report, names, found, stamps, cut_keys)


def _folders(
    judgement: Judgement, view: View, settings: Settings, cache: Cache
) -> tuple[list[JudgedFolder], dict[str, Redactor], dict[str, str]]:
    """Return the folders whose past is read, their redactors, and their projects' names by id."""
    redactors, names = dict(judgement.redactors), {p.id: p.name for p in view.projects.values()}
    if view.published:
        return [one for one in judgement.folders if one.files or one.unread], redactors, names
    emptied = judge_emptied(judgement, settings, cache)
    folders = [*judgement.folders, *emptied.folders]
    names = {f.project.id: judgement.cleaner.string(f.project.name) for f in folders} | names
    return folders, {**emptied.redactors, **redactors}, names


def _read_timelines(
    judged_folders: Sequence[JudgedFolder], settings: Settings, cache: Cache
) -> tuple[list[Timelines], list[str], tuple[str, ...]]:
    """Return each repository's timelines, what they lack, and why snapshots could not be read."""
    cache = cache if cache.keeps else Cache()  # several steps ask git the same
    judged = {one.source.path: one for one in judged_folders}
    found, loose = own_repositories([one.source for one in judged.values()], cache)
    problems: tuple[str, ...] = ()
    try:
        inside = by_prefix(None, loose if settings.snapshots else ())
        if snapshots := open_repository(None, inside):
            found[snapshots] = recorded(inside, cache.call(tree, snapshots))
    except UserError as error:
        problems = (f"Snapshots were not read: {error}.",)
    known = {folder.path for folders in found.values() for folder in folders.values()}
    # A folder that is newer than a repository's last commit counts there, as unrecorded.
    for folder in loose:
        if folder.path not in known and (earlier := started_after(folder, found, cache)):
            found[earlier] |= by_prefix(earlier.root, [folder])
    pasts, gaps = [], list[str]()
    for repository, folders in found.items():
        if folders and (log := cache.call(read_log, repository)) is not None:
            gaps += _gaps(repository, log.is_cut)
            pasts.append(
                Timelines(repository, {p: judged[f.path] for p, f in folders.items()}, log, cache)
            )
    return pasts, gaps, problems


def _reflogs(pasts: Sequence[Timelines]) -> Iterator[Path]:
    for past in pasts:
        events = (event for timeline in past.files for event in timeline.events[:1])
        if past.repository.root and any(event.basis == "unrecorded" for event in events):
            yield past.repository.root / past.repository.reflog


def _gaps(repository: Repository, is_cut: bool) -> Iterator[str]:
    if repository.is_shallow:
        yield (
            "The clone is shallow, so older changes are missing. "
            "Run `git fetch --unshallow` before the build to get them."
        )
    if is_cut:
        yield f"History goes back {MAX_COMMITS:,} commits."


def _cut_notice(files: Iterable[Memory]) -> Iterator[str]:
    if names := sorted({f"`{file.full_name}`" for file in files}):
        more = f" and {len(names) - _MAX_NAMED:,} more" if len(names) > _MAX_NAMED else ""
        yield f"Older changes of {', '.join(names[:_MAX_NAMED])}{more} are not listed."


class _Changes:
    """Turns the shown events of one repository into changes."""

    def __init__(
        self,
        past: Timelines,
        shown: Shown,
        texts: Texts | None,
        cleaner: Cleaner,
        view: View,
        project_names: Mapping[str, str],
        cache: Cache,
    ) -> None:
        self._past, self._shown, self._texts = past, shown, texts
        self._cleaner, self._view, self._cache = cleaner, view, cache
        self._project_names = project_names
        self.cut: set[Memory] = set()
        """The files that have older changes than `all` has yielded."""
        newest = [event for events in shown.values() for event in events[:MAX_EVENTS]]
        told = (event for event in newest if texts and event.basis != "date")
        self._diffed = set(heapq.nlargest(_MAX_DIFFS, told, key=lambda event: event.when))
        self._spare_diffs = _MAX_DIFFS
        past.load(event for event in newest if event in self._diffed)
        self._reshaped: dict[tuple[int, str], list[Event]] = defaultdict(list)
        for event in chain(*shown.values()):
            if event.kind != "changed":
                self._reshaped[event.commit, event.version.prefix].append(event)
        self._unpublishable = unpublishable_names(shown) if view.published else set()

    def all(self) -> Iterator[Change]:
        for timeline, events in self._shown.items():
            if self._texts and not self._diffed.isdisjoint(events):
                self._texts.hide_doubtful(timeline, events)
            now = self._view.files.get(timeline.now.address.key) if timeline.now else None
            if memory := now or self._deleted(events):
                yield from _numbered(self._of_file(memory, now, events))

    def _deleted(self, events: Sequence[Event]) -> Memory | None:
        if self._texts and events and events[0] in self._diffed and events[0].old:
            return self._texts.last_seen(events[0].old)
        return None

    def _of_file(self, memory: Memory, now: Memory | None, events: list[Event]) -> list[Change]:
        """List the newest changes that say something, and note the file if older ones may too."""
        found: list[Change] = []
        for at, event in enumerate(events):
            if len(found) == MAX_EVENTS or at == MAX_READ:
                self.cut.add(memory)
                break
            if at and not at % MAX_EVENTS and events[at - 1] in self._diffed:
                self._diff_too(events[at : at + MAX_EVENTS])
            change = self._change(event, memory, now)
            if change.masked_changed or not self._says_nothing(event, change):
                found.append(change)
            elif event.old and not change.wordings:  # an index's edit that was not read
                self.cut.add(memory)
        return found

    def _change(self, event: Event, memory: Memory, now: Memory | None) -> Change:
        texts = self._texts if event in self._diffed else None
        pair = texts.pair(event, now) if texts else None
        old = event.old if event.kind == "renamed" else None
        old_file = texts.old_file(old) if texts and old else None
        author = event.author and self._cache.call(_author, event.author, self._cleaner)
        when = self._when(event)
        return Change(
            event.kind,
            when,
            event.basis,
            memory.folder.author or author or None,
            memory,
            is_gone=not now,
            seed=f"{memory.folder.key}{event.version.file} {when.isoformat()}",
            old_file=old_file,
            old_folder=self._old_folder(old, event, memory) if old and old_file else None,
            wordings=pair,
            masked_changed=bool(texts and pair and texts.masked_changed(event)),
            old_key=self._old_key(old) if old and now else None,
            commit=event.hash,
        )

    def _diff_too(self, events: list[Event]) -> None:
        told = [event for event in events if event.basis != "date"][: self._spare_diffs]
        self._spare_diffs -= len(told)
        self._diffed.update(told)
        self._past.load(told)

    def _old_folder(self, old: Version, event: Event, memory: Memory) -> str | None:
        folder = self._past.folders[old.prefix].shown
        if old.prefix == event.version.prefix and folder == memory.folder:
            return None
        project = self._project_names.get(folder.project)
        subagent = folder.subagent and f"{folder.subagent} subagent"
        return " · ".join(filter(None, (project, folder.author, subagent))) or None

    def _old_key(self, old: Version) -> str | None:
        if old.place in self._unpublishable or self._cleaner.file(old.file) != old.file:
            return None
        key = self._past.folders[old.prefix].shown.key + file_path(old.file)
        return None if key in self._view.files else key

    def _when(self, event: Event) -> datetime:
        note = self._past.note(event.version) if event.basis == "date" else None
        return note.modified if note and note.date_source == "frontmatter" else event.when

    def _says_nothing(self, event: Event, change: Change) -> bool:
        """Tell whether only white space changed, or an index only followed its memories."""
        pair, memory = change.wordings, change.memory
        if pair and event.kind == "changed" and self._cache.call(_same_words, *pair):
            return True
        if not memory.is_index:
            return False
        if not (event.old and pair):
            project = self._view.projects.get(memory.folder.project)
            return not project or bool(project.memories)
        others = self._reshaped.get((event.commit, event.version.prefix))
        return bool(others and self._cache.call(_only_follows, *pair, tuple(others)))


def _numbered(changes: list[Change]) -> Iterator[Change]:
    """Make the seeds of a file's changes unique. Counted from the oldest, they never shift."""
    seeds = [change.seed for change in changes]
    for at, change in enumerate(changes):
        yield change._replace(seed=f"{change.seed} {seeds[at:].count(change.seed)}")


def _author(name: str, cleaner: Cleaner) -> str:
    return cleaner.string(_EMAIL.sub("", name)).strip()


def _same_words(before: Wording, after: Wording) -> bool:
    return before.with_keys.split() == after.with_keys.split()


def _dated(memory: Memory) -> Change:
    """Make a change at the memory's last date, for a memory that has no other."""
    seed = f"{memory.folder.key}{memory.file} {memory.modified.isoformat()} 1"
    return Change("changed", memory.modified, "date", memory.folder.author, memory, False, seed)


def _unrecorded_notice(pasts: Sequence[Timelines], view: View, settings: Settings) -> Iterator[str]:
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


def _only_follows(before: Wording, after: Wording, events: Iterable[Event]) -> bool:
    """Tell whether an index changed only by the entries of files that these events add or remove.

    The entry of a renamed file must keep its words.
    """
    added, deleted, renamed = set[str](), set[str](), dict[str, str]()
    for event in events:
        if event.old and event.new:
            renamed[_name(event.old.file)] = _name(event.new.file)
        else:
            (added if event.new else deleted).add(_name(event.version.file))

    old, new = before.with_keys.splitlines(), after.with_keys.splitlines()
    unchanged = set(old) & set(new)
    kept = _index_words(old, unchanged, deleted, renamed)
    return kept == _index_words(new, unchanged, added, renamed)


def _index_words(
    lines: Iterable[str], unchanged: set[str], left_out: set[str], renamed: Mapping[str, str]
) -> list[str]:
    """List an index's words, less the entries of the files left out, with the others' new names."""
    kept = []
    for line in lines:
        if line in unchanged:
            kept.append(line)
        elif left_out.isdisjoint(map(_name, _TARGET.findall(line))):
            kept.append(_TARGET.sub(lambda m: renamed.get(_name(m[0]), _name(m[0])), line))
    return " ".join(kept).split()


def _name(target: str) -> str:
    return fold(stem(unquote(target).strip("<> ")))
