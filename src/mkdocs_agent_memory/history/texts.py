"""The text of each version, as it may be shown."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mkdocs_agent_memory.history.changes import Wording
from mkdocs_agent_memory.history.log import Event, Version
from mkdocs_agent_memory.history.scrubbing import Scrubber, hidden_passages, mentions
from mkdocs_agent_memory.history.timelines import Timeline, Timelines
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.model.view import Memory, View
from mkdocs_agent_memory.privacy.judging import JudgedFile, judge_file
from mkdocs_agent_memory.privacy.redactor import Redactor
from mkdocs_agent_memory.privacy.rendering import render
from mkdocs_agent_memory.privacy.repeats import Repeats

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
        redactors: Mapping[str, Redactor],
        view: View,
        scrubber: Scrubber | None,
        cache: Cache,
    ) -> None:
        """`scrubber` is for the published view."""
        self._past, self._view, self._scrubber = past, view, scrubber
        self._redactors, self._cache = redactors, cache
        self._hidden: set[Version] = set()
        self._secrets: dict[Version, tuple[str, ...]] = {}
        """Those of every version of its file, since only one may have the label that tells."""
        self._rendered: dict[Version, tuple[JudgedFile, Memory] | None] = {}

    def hide_doubtful(self, timeline: Timeline, events: Iterable[Event]) -> None:
        """Hide the old versions that may hold, unmarked, text that was made private later."""
        if not self._scrubber:
            return
        now = text_of(self._view.files[timeline.now.address.key]) if timeline.now else ""
        later = set(hidden_passages(timeline.now.note)) if timeline.now else set()
        is_hidden = False
        versions = [v for event in events for v in (event.new, event.old) if v]
        for version in versions:
            note = self._past.note(version)
            if note and version not in self._past.current:
                own = set(hidden_passages(note))
                is_hidden = is_hidden or not later <= own
                later |= own
                if is_hidden or self._scrubber.repeats_hidden(note, now):
                    self._hidden.add(version)
        drafts = (found[0].draft for found in map(self._version, versions) if found)
        self._secrets |= dict.fromkeys(versions, tuple(s for one in drafts for s in one.secrets))

    def last_seen(self, version: Version) -> Memory | None:
        """A deleted memory as it last was, for its title and type."""
        if not (found := self._version(version)):
            return None
        _, memory = found
        title = memory.title
        if self._scrubber:
            title = self._scrubber.string(title, frozenset([memory.name]))
        return replace(memory, title=title)

    def old_file(self, version: Version) -> str | None:
        return (
            None if version in self._hidden else self._redactor(version).cleaner.file(version.file)
        )

    def pair(self, event: Event, now: Memory | None) -> tuple[Wording, Wording] | None:
        before, after = (self._wording(v, now) if v else Wording() for v in (event.old, event.new))
        return None if before is None or after is None else (before, after)

    def masked_changed(self, event: Event) -> bool:
        """Whether the versions have other secrets in the same places, or one for another."""
        before, after = (version and self._version(version) for version in (event.old, event.new))
        if not (before and after):
            return False
        old, new = before[0].draft.secrets, after[0].draft.secrets
        if old != new and text_of(before[1]).split() == text_of(after[1]).split():
            return True
        return not (set(old) <= set(new) or set(new) <= set(old))

    def _wording(self, version: Version, now: Memory | None) -> Wording | None:
        found = self._version(version)
        if not found or len(found[1].body.text.value) > _MAX_CHARACTERS:
            return None
        file, memory = found
        if not self._scrubber or memory is now:
            return self._cache.call(_own_wording, memory, file.draft.secrets, self._view.published)
        public = mentions(now.prose(), now.name) if now else frozenset([memory.name])
        name = memory.address.name and self._scrubber.string(memory.address.name, public)
        description = memory.summary and self._scrubber.prose(memory.summary, public)
        body = self._scrubber.prose(memory.body, public)
        whole = _joined(memory, name, description, body, {})
        secrets = (*file.draft.secrets, *self._secrets.get(version, ()))
        return _masked_wording(whole, description, body, secrets)

    def _redactor(self, version: Version) -> Redactor:
        return self._redactors[self._past.folders[version.prefix].shown.key]

    def _version(self, version: Version) -> tuple[JudgedFile, Memory] | None:
        """Most versions are the new one of a change and the old one of the next."""
        if version in self._hidden:
            return None
        if version not in self._rendered:
            self._rendered[version] = self._render(version)
        return self._rendered[version]

    def _render(self, version: Version) -> tuple[JudgedFile, Memory] | None:
        if judged := self._past.current.get(version):
            memory = self._view.files.get(judged.address.key)
            return (judged, memory) if memory else None
        if not (note := self._past.note(version)):
            return None
        redactor = self._redactor(version)
        file = judge_file(note, self._past.folders[version.prefix].rules, redactor, self._cache)
        if file.reason and self._view.published:
            return None
        return file, self._cache.call(render, file, redactor)


def _own_wording(memory: Memory, secrets: tuple[str, ...], published: bool) -> Wording:
    description, body = memory.description, memory.body.text.value
    name = memory.address.name
    whole = _joined(memory, name, description, body, {}) if published else text_of(memory)
    return _masked_wording(whole, description, body, secrets)


def _masked_wording(
    whole: str, description: str | None, body: str, secrets: tuple[str, ...]
) -> Wording:
    """Mask the secrets of the file's other versions, which the redactor does not know."""
    mask = Repeats(secrets).string
    return Wording(mask(whole), mask(f"{description or ''}\n\n{body.strip()}".strip()))
