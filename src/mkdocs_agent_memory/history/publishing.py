"""Decide which part of the past may be published. Whatever is in doubt is left out."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from mkdocs_agent_memory.core.view import View
from mkdocs_agent_memory.history.log import Event, Version, versions
from mkdocs_agent_memory.history.texts import WORD, Scrubber, hidden_passages, names_of
from mkdocs_agent_memory.history.timelines import (
    MAX_EVENTS,
    MAX_READ,
    Timeline,
    Timelines,
    is_index,
)

Shown = Mapping[Timeline, list[Event]]
"""The events of each file that a view may show."""


def shown_events(past: Timelines, view: View, scrubber: Scrubber | None) -> Shown:
    """Pick the events that may be shown, and teach the scrubber what old versions hide."""
    if view.published:
        return _PublishedEvents(past, view, scrubber).events()
    return {one: one.events for one in past.files if one.now or one.events[0].kind == "deleted"}


class _PublishedEvents:
    """Cuts each timeline down to the events since it was last withheld.

    What is left starts with "added", so it looks like that of a file that was never withheld.
    """

    def __init__(self, past: Timelines, view: View, scrubber: Scrubber | None) -> None:
        """Give a `scrubber` if diffs are published too."""
        self._past, self._scrubber = past, scrubber
        self._with_diffs = scrubber is not None
        self._limit = (MAX_READ if self._with_diffs else MAX_EVENTS) + 1
        """The events of a file that count. The last one tells that the list is cut."""
        self._shown = {
            folder.key for project in view.projects.values() for folder in project.folders
        }
        self._suspect: set[int] = set()
        """Commits that add a hidden file. What they delete may be that file, rewritten."""
        self._withheld = {
            (version.prefix, name)
            for version, file in past.current.items()
            if file.reason
            for name in names_of(version.file, file.note)
        }
        self._verdicts: dict[Version, bool] = {}

    def events(self) -> Shown:
        timelines = self._past.files
        if self._with_diffs:
            self._past.load(event for timeline in timelines for event in timeline.events)
            self._suspect.update(self._hidden_births())
        else:
            shown = filter(self._may_show, timelines)
            self._past.load(event for timeline in shown for event in timeline.events[: self._limit])
        kept = {}
        # Newest deletion first, so that suspicion passes down a chain of rewrites.
        for timeline in sorted(timelines, key=lambda one: -1 if one.now else one.events[0].commit):
            events = list(self._since_withheld(timeline)) if self._may_show(timeline) else []
            if not timeline.now and not events:
                self._suspect.update(event.commit for event in timeline.events if not event.old)
            if self._scrubber:
                self._teach(self._scrubber, timeline, is_listed=bool(events))
            kept[timeline] = events
        return kept

    def _teach(self, scrubber: Scrubber, timeline: Timeline, *, is_listed: bool) -> None:
        """Tell the scrubber the names and texts that a file's old versions hide."""
        now = timeline.now
        for version in set(versions(timeline.events)).difference(self._past.current):
            note = self._past.note(version)
            is_withheld = not self._allows(version) or bool(now and now.reason)
            if is_withheld or (version.file != now.note.file if now else not is_listed):
                scrubber.hide_name(version.file, note)
            if note and not note.is_index:
                scrubber.hide_text(note, whole=is_withheld)

    def _allows(self, version: Version) -> bool:
        if version not in self._verdicts:
            self._verdicts[version] = self._judge(version)
        return self._verdicts[version]

    def _judge(self, version: Version) -> bool:
        if file := self._past.current.get(version):
            return not file.reason
        folder, note = self._past.folders[version.prefix], self._past.note(version)
        if not note or folder.shown.key not in self._shown or folder.rules.reason(note):
            return False
        # What is there but cannot be read, such as a link out of the folder, may be private now.
        if version.file.startswith(tuple(skipped.file for skipped in folder.source.skipped)):
            return False
        names = names_of(version.file, note)
        return self._withheld.isdisjoint((version.prefix, name) for name in names)

    def _may_show(self, timeline: Timeline) -> bool:
        """Tell whether any of a file's past may be shown.

        An index's may not, since its lines and even its dates speak of withheld files.
        """
        if any(is_index(version.file) for version in versions(timeline.events)):
            return False
        if timeline.now:
            return not timeline.now.reason
        # `collect` deletes the copy of a memory that has become private.
        folders = (self._past.folders[version.prefix] for version in versions(timeline.events))
        if any(folder.shown.collected for folder in folders):
            return False
        return self._with_diffs and timeline.events[0].kind == "deleted"

    def _hidden_births(self) -> Iterator[int]:
        """Yield the commits that added a file of today which is hidden now, or was then."""
        for timeline in self._past.files:
            if not (now := timeline.now):
                continue
            for event in timeline.events:
                if event.new and not event.old and (now.reason or not self._allows(event.new)):
                    yield event.commit

    def _since_withheld(self, timeline: Timeline) -> Iterator[Event]:
        for event in takewhile(self._leaves_nothing_hidden, timeline.events[: self._limit]):
            if event.old and not self._allows(event.old):
                yield event._replace(old=None)
                return
            yield event

    def _leaves_nothing_hidden(self, event: Event) -> bool:
        if event.new:
            return self._allows(event.new)
        assert event.old
        return self._with_diffs and event.commit not in self._suspect and self._allows(event.old)


def unpublishable_names(shown: Shown) -> set[tuple[str, str]]:
    """Return the places, as `Version.place`, of which a published site must leave no trace.

    Those are the names from a hidden part of any file's past, and old names with a word that the
    file has kept only in a private passage.
    """
    places: set[tuple[str, str]] = set()
    for timeline, events in shown.items():
        unshown = set(versions(timeline.events)) - set(versions(events))
        places.update(version.place for version in unshown)
        renames = [event.old for event in events if event.old and event.kind == "renamed"]
        if timeline.now and renames:
            note = timeline.now.note
            hidden = _words(" ".join(hidden_passages(note))) - _words(note.file)
            places.update(old.place for old in renames if hidden & _words(old.file))
    return places


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.casefold()))
