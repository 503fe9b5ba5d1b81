"""The text of each version, as it may be shown."""

import json
from collections.abc import Iterable
from dataclasses import replace

from mkdocs_agent_memory.history.log import Event, Version
from mkdocs_agent_memory.history.scrubbing import Scrubber, hidden_passages, mentions
from mkdocs_agent_memory.history.timelines import Timeline, Timelines
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.privacy.judging import Judgement, judge_file
from mkdocs_agent_memory.privacy.rendering import render

_NOISE = frozenset(["modified", "originsessionid", "node_type"])
"""Keys that agents keep for themselves."""
_MAX_CHARACTERS = 200_000


def text_of(memory: Memory) -> str:
    """The text that is diffed, and that a review mark is about."""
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
        self,
        past: Timelines,
        judgement: Judgement,
        view: View,
        scrubber: Scrubber | None,
        cache: Cache,
    ) -> None:
        """`scrubber` is for the published view."""
        self._past, self._view, self._scrubber = past, view, scrubber
        self._judgement, self._cache = judgement, cache
        self._hidden: set[Version] = set()

    def hide_doubtful(self, timeline: Timeline, events: Iterable[Event]) -> None:
        """Hide the old versions that may hold, unmarked, text that was made private later."""
        if not self._scrubber:
            return
        now = text_of(self._view.files[timeline.now.address.key]) if timeline.now else ""
        later = set(hidden_passages(timeline.now.note)) if timeline.now else set()
        is_hidden = False
        for version in (v for event in events for v in (event.new, event.old) if v):
            note = self._past.note(version)
            if note and version not in self._past.current:
                own = set(hidden_passages(note))
                is_hidden = is_hidden or not later <= own
                later |= own
                if is_hidden or self._scrubber.repeats_hidden(note, now):
                    self._hidden.add(version)

    def last_seen(self, version: Version) -> Memory | None:
        """A deleted memory as it last was, for its title and type."""
        memory = self._memory(version)
        if not (memory and self._scrubber):
            return memory
        title = self._scrubber.string(memory.title, frozenset([memory.name]))
        return replace(memory, title=title)

    def old_file(self, version: Version) -> str | None:
        return None if version in self._hidden else self._judgement.cleaner.file(version.file)

    def pair(self, event: Event, now: Memory | None) -> tuple[str, str] | None:
        alone = not (event.old and event.new)
        before, after = (self._text(v, now, alone) if v else "" for v in (event.old, event.new))
        return None if before is None or after is None else (before, after)

    def _text(self, version: Version, now: Memory | None, alone: bool) -> str | None:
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
        folder, note = self._past.folders[version.prefix], self._past.note(version)
        if not note or version in self._hidden:
            return None
        redactor = self._judgement.redactors[folder.shown.key]
        file = judge_file(note, folder.rules, redactor, self._cache)
        if file.reason and self._view.published:
            return None
        return self._cache.call(render, file, redactor)
