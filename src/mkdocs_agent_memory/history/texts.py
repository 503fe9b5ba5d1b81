"""The text of each version, as it may be shown."""

import copy
import json
from collections.abc import Iterable
from dataclasses import replace

from mkdocs_agent_memory.history.log import Event, Version
from mkdocs_agent_memory.history.scrubbing import Scrubber, hidden_passages, mentions
from mkdocs_agent_memory.history.timelines import Timeline, Timelines
from mkdocs_agent_memory.model.memo import recall
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.privacy.report import Report
from mkdocs_agent_memory.privacy.screen import Screen

_NOISE = frozenset(["modified", "originsessionid", "node_type"])
"""Keys that agents keep for themselves."""
_MAX_CHARACTERS = 200_000


def text_of(memory: Memory) -> str:
    """All that a reader reviews."""
    extra = {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in memory.extra.items()
        if key.lower() not in _NOISE
    }
    return _joined(memory, memory.address.name, memory.description, memory.body.text.value, extra)


def _joined(
    memory: Memory, name: str | None, description: str | None, body: str, extra: dict[str, str]
) -> str:
    fields = {"name": name, "description": description, "type": memory.type, **extra}
    head = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return f"{head}\n{body.strip()}\n".lstrip("\n")


class Texts:
    def __init__(
        self, past: Timelines, screen: Screen, view: View, scrubber: Scrubber | None
    ) -> None:
        """`scrubber` is for the published view."""
        self._past, self._view, self._scrubber = past, view, scrubber
        # Or an image that only old text shows would be published.
        self._screen = copy.copy(screen)
        self._screen.images, self._screen.report = {}, Report()
        self._memories: dict[Version, Memory | None] = {}
        self._closed: set[Version] = set()

    def close_doubtful(self, timeline: Timeline, events: Iterable[Event]) -> None:
        """Shut the versions that may have in the open what was hidden later."""
        if not self._scrubber:
            return
        now = text_of(self._view.files[timeline.now.address.key]) if timeline.now else ""
        later = set(hidden_passages(timeline.now.note)) if timeline.now else set()
        is_shut = False
        for version in (v for event in events for v in (event.new, event.old) if v):
            note = self._past.note(version)
            if note and version not in self._past.current:
                own = set(hidden_passages(note))
                is_shut = is_shut or not later <= own
                later |= own
                if is_shut or self._scrubber.repeats_hidden(note, now):
                    self._closed.add(version)

    def last_seen(self, version: Version) -> Memory | None:
        """What stands for a deleted memory in a list."""
        memory = self._memory(version)
        if not (memory and self._scrubber):
            return memory
        title = self._scrubber.string(memory.title, frozenset([memory.name]))
        return replace(memory, title=title)

    def old_file(self, version: Version) -> str | None:
        return None if version in self._closed else self._screen.cleaner.file(version.file)

    def pair(self, event: Event, now: Memory | None) -> tuple[str, str] | None:
        alone = not (event.old and event.new)
        before, after = (self._text(v, now, alone) if v else "" for v in (event.old, event.new))
        return None if before is None or after is None else (before, after)

    def _text(self, version: Version, now: Memory | None, alone: bool) -> str | None:
        if self._scrubber or version in self._past.current or not self._past.note(version):
            return self._written(version, now, alone)
        # With nothing withheld, a text depends on no other file, so a rebuild can reuse it.
        key = (Texts, self._screen.cleaner.policy, version.blob, alone)
        return recall(key, lambda: self._written(version, now, alone))

    def _written(self, version: Version, now: Memory | None, alone: bool) -> str | None:
        """A text that is compared with nothing reads better without its keys."""
        memory = self._memory(version)
        if not memory or len(memory.body.text.value) > _MAX_CHARACTERS:
            return None
        name, description, body = memory.address.name, memory.description, memory.body.text.value
        if self._scrubber and memory is not now:
            public = mentions(now.prose(), now.name) if now else frozenset([memory.name])
            name = name and self._scrubber.string(name, public)
            description = memory.summary and self._scrubber.prose(memory.summary, public)
            body = self._scrubber.prose(memory.body, public)
        if alone:
            return f"{description or ''}\n\n{body.strip()}".strip()
        return _joined(memory, name, description, body, {}) if self._scrubber else text_of(memory)

    def _memory(self, version: Version) -> Memory | None:
        if judged := self._past.current.get(version):
            return self._view.files.get(judged.address.key)
        if version in self._closed:
            return None
        if version not in self._memories:
            self._memories[version] = self._screened(version)
        return self._memories[version]

    def _screened(self, version: Version) -> Memory | None:
        section, note = self._past.sections[version.prefix], self._past.note(version)
        if not note:
            return None
        judged = self._screen.judged(section.rules, section.folder, note)
        if judged.reason and self._view.published:
            return None
        return self._screen.screened(section, judged).memory
