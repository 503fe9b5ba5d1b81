"""Take out of old text what has been hidden since it was written."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from mkdocs_agent_memory.links.resolver import fold, stem
from mkdocs_agent_memory.model.document import Link
from mkdocs_agent_memory.model.source import Note
from mkdocs_agent_memory.model.text import WITHHELD, Edit
from mkdocs_agent_memory.model.view import Prose, Target, View
from mkdocs_agent_memory.privacy.passages import comments, may_hide, private_passages
from mkdocs_agent_memory.privacy.sections import about_the_user

_RUN = 6
"""Words in a row that count as the same text, however they are wrapped."""
_WORD = re.compile(r"[^\W_]+")
_MARKER = re.compile(r"<!--+\s*(?:/\s*|end[ -]?)?private\b|-->", re.IGNORECASE)
_MENTION = re.compile(
    r"(?P<wiki>!?\[\[[^\[\]\n]+\]\])|\[[^\[\]\n]*\]\((?P<path>[^()\n]*)\)|\w[\w.-]*"
)


def hidden_passages(note: Note) -> list[str]:
    """Return its private passages, its comments, and its sections about the user."""
    texts = [note.body.value, *(given.text or "" for given in note.frontmatter.assignments)]
    return [note.body.value[start:end] for start, end, _ in about_the_user(note)] + [
        text[edit.start : edit.end]
        for text in texts
        if may_hide(text)
        for edit in (*private_passages(text), *comments(text))
    ]


class Scrubber:
    def __init__(self, view: View) -> None:
        self._view = view
        self._names: set[str] = set()
        self._lines: set[str] = set()
        self._runs: set[int] = set()

    def hide_name(self, file: str, note: Note | None) -> None:
        name = note and note.frontmatter.text("name")
        self._names.update(fold(one) for one in (stem(file), name) if one)

    def hide_text(self, note: Note, *, whole: bool) -> None:
        texts = hidden_passages(note)
        if whole:
            texts += [note.body.value, note.frontmatter.text("description") or ""]
        for text in texts:
            text = _MARKER.sub("\n", text)
            self._lines.update(_lines(text))
            self._runs.update(_runs(text))

    def repeats_hidden(self, note: Note, now: str) -> bool:
        """Whether an old version has, in the open, text that is hidden elsewhere."""
        text = f"{note.frontmatter.text('description') or ''}\n{note.body.value}"
        for passage in hidden_passages(note)[:100]:
            text = text.replace(passage, "\n")
        lines = self._lines.intersection(_lines(text))
        runs = self._runs.intersection(_runs(text))
        return bool((runs and runs.difference(_runs(now))) or (lines and lines - self._public))

    def prose(self, prose: Prose, now: frozenset[str]) -> str:
        """`now` has the mentions in the memory's published text, which give nothing away."""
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


def mentions(texts: Iterable[Prose], title: str) -> frozenset[str]:
    found = {match[0].rstrip(".-") for match in _MENTION.finditer(title)}
    for prose in texts:
        text = prose.text.value
        found.update(text[link.start : link.end] for link in prose.document.links)
        found.update(match[0].rstrip(".-") for match in _MENTION.finditer(text))
    return frozenset(found)


def _lines(text: str) -> Iterator[str]:
    return filter(None, (" ".join(_WORD.findall(line)) for line in text.casefold().split("\n")))


def _runs(text: str) -> Iterator[int]:
    words = _WORD.findall(text.casefold())
    return (hash(tuple(words[at : at + _RUN])) for at in range(len(words) - _RUN + 1))
