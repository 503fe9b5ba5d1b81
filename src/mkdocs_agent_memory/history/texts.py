"""Give the text of each version, without what has been hidden since it was written."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.source import Note
from mkdocs_agent_memory.core.text import WITHHELD, Edit
from mkdocs_agent_memory.core.view import Memory, Prose, Target, View
from mkdocs_agent_memory.history.changes import Wording
from mkdocs_agent_memory.history.log import Event, Version, versions
from mkdocs_agent_memory.history.timelines import Timeline, Timelines
from mkdocs_agent_memory.links.resolver import fold, stem
from mkdocs_agent_memory.memory.compiling import compile_file
from mkdocs_agent_memory.memory.judging import JudgedFile, Judgement, Redactor, judge_file
from mkdocs_agent_memory.privacy.passages import (
    about_the_user,
    comments,
    may_hide,
    private_passages,
)
from mkdocs_agent_memory.privacy.values import Repeats

_RUN = 6
"""Words in a row that count as the same text, however they are wrapped."""
WORD = re.compile(r"[^\W_]+")
_MARKER = re.compile(r"<!--+\s*(?:/\s*|end[ -]?)?private\b|-->", re.IGNORECASE)
_MENTION = re.compile(
    r"(?P<wiki>!?\[\[[^\[\]\n]+\]\])|\[[^\[\]\n]*\]\((?P<path>[^()\n]*)\)|\w[\w.-]*"
)
_NOISE = frozenset(["modified", "originsessionid", "node_type"])
"""Keys that agents keep for themselves."""
_MAX_CHARACTERS = 200_000


def hidden_passages(note: Note) -> list[str]:
    """Return a note's private passages, its comments, and its sections about the user."""
    texts = [note.body.value, *(given.text or "" for given in note.frontmatter.assignments)]
    return [note.body.value[start:end] for start, end, _ in about_the_user(note)] + [
        text[edit.start : edit.end]
        for text in texts
        if may_hide(text)
        for edit in (*private_passages(text), *comments(text))
    ]


def names_of(file: str, note: Note | None) -> list[str]:
    """List what a link may call a file, folded: its stem, and the `name` in its frontmatter."""
    return [fold(name) for name in (stem(file), note and note.frontmatter.text("name")) if name]


class Scrubber:
    """Learns the names and texts that are hidden, and keeps them out of old versions."""

    def __init__(self, judgement: Judgement, view: View) -> None:
        """Start with what today's files hide."""
        self._view = view
        self._names: set[str] = set()
        self._lines: set[str] = set()
        self._runs: set[int] = set()
        for folder in judgement.folders:
            for file in folder.files:
                self.hide_text(file.note, whole=bool(file.reason))
                if file.reason:
                    self.hide_name(file.note.file, file.note)

    def hide_name(self, file: str, note: Note | None) -> None:
        self._names.update(names_of(file, note))

    def hide_text(self, note: Note, *, whole: bool) -> None:
        texts = hidden_passages(note)
        if whole:
            texts += [note.body.value, note.frontmatter.text("description") or ""]
        for text in texts:
            text = _MARKER.sub("\n", text)
            self._lines.update(_lines(text))
            self._runs.update(word_runs(text))

    def repeats_hidden(self, note: Note, now: str) -> bool:
        """Tell whether an old version has, in the open, text that is hidden elsewhere."""
        text = f"{note.frontmatter.text('description') or ''}\n{note.body.value}"
        for passage in hidden_passages(note)[:100]:
            text = text.replace(passage, "\n")
        lines = self._lines.intersection(_lines(text))
        runs = self._runs.intersection(word_runs(text))
        return bool((runs and runs.difference(word_runs(now))) or (lines and lines - self._public))

    def prose(self, prose: Prose, now: frozenset[str]) -> str:
        """Scrub a parsed text. Mentions in `now` are published already, so they may stay."""
        text = prose.text.value
        edits, sound = [], set(now)
        for link, target in prose.links():
            written = text[link.start : link.end]
            if written in now or not self._is_doubtful(link, target):
                sound.add(written)
            else:
                edits.append(Edit(link.start, link.end, WITHHELD))
        return self.string(prose.text.edit(edits).value, frozenset(sound))

    def string(self, text: str, now: frozenset[str]) -> str:
        """Scrub text that was not parsed for links: code, a title, a bare name."""

        def scrubbed(match: re.Match[str]) -> str:
            word = match[0].rstrip(".-")
            if match[0] in now or word in now:
                return match[0]
            if match["path"] is not None and "://" in match["path"]:
                return f"[{self.string(match[0][1:], now)}"
            if match["wiki"] or match["path"] is not None or self._is_hidden_name(word):
                return WITHHELD + match[0][len(word) :]
            return match[0]

        return _MENTION.sub(scrubbed, text)

    def _is_hidden_name(self, word: str) -> bool:
        if word.lower().endswith(".md"):
            return fold(stem(word)) in self._names or word not in self._files
        return ("_" in word or "-" in word) and fold(word) in self._names

    def _is_doubtful(self, link: Link, target: Target) -> bool:
        if target.kind != "memory" or target.keys[0] not in self._view.files:
            return True
        other = self._view.files[target.keys[0]]
        names = (stem(link.target), stem(other.file), other.name)
        return not self._names.isdisjoint(map(fold, names))

    @cached_property
    def _files(self) -> set[str]:
        return {memory.file.rpartition("/")[2] for memory in self._view.files.values()}

    @cached_property
    def _public(self) -> set[str]:
        texts = (prose.text.value for m in self._view.files.values() for prose in m.prose())
        return {line for text in texts for line in _lines(text)}


def text_of(memory: Memory) -> str:
    """Return the text that is diffed, and that a review mark is about."""
    extra = {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in memory.extra.items()
        if key.lower() not in _NOISE
    }
    return _joined(memory, memory.address.name, memory.description, memory.body.text.value, extra)


class Texts:
    def __init__(
        self,
        past: Timelines,
        redactors: Mapping[str, Redactor],
        view: View,
        scrubber: Scrubber | None,
        cache: Cache,
    ) -> None:
        """Give a `scrubber` for the published view, and None for the local one."""
        self._past, self._view, self._scrubber = past, view, scrubber
        self._redactors, self._cache = redactors, cache
        self._hidden: set[Version] = set()
        self._secrets: dict[Version, tuple[str, ...]] = {}
        """The secrets of all versions of its file, since only one may have the telling label."""
        self._rendered: dict[Version, tuple[JudgedFile, Memory] | None] = {}

    def hide_doubtful(self, timeline: Timeline, events: list[Event]) -> None:
        """Hide the old versions that may hold, unmarked, text that was made private later."""
        if not self._scrubber:
            return
        now = text_of(self._view.files[timeline.now.address.key]) if timeline.now else ""
        later = set(hidden_passages(timeline.now.note)) if timeline.now else set()
        is_hidden = False
        shown = versions(events)
        for version in shown:
            note = self._past.note(version)
            if note and version not in self._past.current:
                own = set(hidden_passages(note))
                is_hidden = is_hidden or not later <= own
                later |= own
                if is_hidden or self._scrubber.repeats_hidden(note, now):
                    self._hidden.add(version)
        drafts = (found[0].draft for found in map(self._version, shown) if found)
        self._secrets |= dict.fromkeys(shown, tuple(s for one in drafts for s in one.secrets))

    def last_seen(self, version: Version) -> Memory | None:
        """Return a deleted memory as it last was, for its title and type."""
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
        """Tell whether the versions have other secrets in the same places, or one for another."""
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
        public = _mentions(now.prose(), now.name) if now else frozenset([memory.name])
        name = memory.address.name and self._scrubber.string(memory.address.name, public)
        description = memory.summary and self._scrubber.prose(memory.summary, public)
        body = self._scrubber.prose(memory.body, public)
        whole = _joined(memory, name, description, body, {})
        secrets = (*file.draft.secrets, *self._secrets.get(version, ()))
        return _masked_wording(whole, description, body, secrets)

    def _redactor(self, version: Version) -> Redactor:
        return self._redactors[self._past.folders[version.prefix].shown.key]

    def _version(self, version: Version) -> tuple[JudgedFile, Memory] | None:
        """Render a version only once: most are the end of one change and the start of the next."""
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
        return file, self._cache.call(compile_file, file, redactor)


def _mentions(texts: Iterable[Prose], title: str) -> frozenset[str]:
    found = {match[0].rstrip(".-") for match in _MENTION.finditer(title)}
    for prose in texts:
        text = prose.text.value
        found.update(text[link.start : link.end] for link in prose.document.links)
        found.update(match[0].rstrip(".-") for match in _MENTION.finditer(text))
    return frozenset(found)


def _lines(text: str) -> Iterator[str]:
    return filter(None, (" ".join(WORD.findall(line)) for line in text.casefold().split("\n")))


def word_runs(text: str) -> Iterator[int]:
    """Hash each run of a few words, by which a text is recognised in another."""
    words = WORD.findall(text.casefold())
    return (hash(tuple(words[at : at + _RUN])) for at in range(len(words) - _RUN + 1))


def _joined(
    memory: Memory, name: str | None, description: str | None, body: str, extra: dict[str, str]
) -> str:
    fields = {"name": name, "description": description, "type": memory.type, **extra}
    head = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return f"{head}\n{body.strip()}\n".lstrip("\n")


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
    return Wording(mask(whole), mask(description or ""), mask(body.strip()))
