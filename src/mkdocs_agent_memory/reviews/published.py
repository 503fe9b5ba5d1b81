"""The files that a build would publish, as records and prompts know them.

A record is about a file's published text. That is the same for everyone, and holds no secret, so
neither does its fingerprint.
"""

import hashlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain
from typing import NamedTuple
from unicodedata import normalize

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.document import Document
from mkdocs_agent_memory.core.messages import visible
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.core.view import Memory, Prose, View
from mkdocs_agent_memory.history.texts import hidden_passages, word_runs
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.sensitive import field_lines
from mkdocs_agent_memory.privacy.traces import Role, Traces
from mkdocs_agent_memory.reviews.words import Masker, R, noted_rare, words_in


class Spot(NamedTuple):
    """Where a quote stands."""

    file: Memory
    start: int
    end: int
    """In the file's text on one line."""
    lines: range
    """On disk."""

    @property
    def is_in_opening(self) -> bool:
        """Tell whether it starts in the frontmatter, or no later than the first block of text."""
        text, document, _ = self.file.body
        headings = {heading.line for heading in document.headings}
        blocks = [line for line in document.anchors if line not in headings]
        return len(blocks) < 2 or self.lines.start < text.lines[blocks[1]]


class Published:
    def __init__(
        self, judgement: Judgement, view: View, instructions: Iterable[Memory], cache: Cache
    ) -> None:
        """Take either view, and the instruction files that a build reads."""
        self._judgement, self._cache = judgement, cache if cache.keeps else Cache()
        self.by_project: dict[str, list[Memory]] = defaultdict(list)
        """The instruction files, the indexes, and then the memories."""
        for file in (*instructions, *view.files.values()):
            if not file.withheld:
                self.by_project[file.folder.project].append(file)
        files = chain(*self.by_project.values())
        self._named = {normalize("NFC", file.full_name): file for file in files}
        self._hidden: dict[str, set[int]] = {}
        self._texts: dict[str, dict[tuple[str, str], Memory]] = {}
        self._words: dict[str, Counter[str]] = {}

    def named(self, full_name: str) -> Memory | None:
        return self._named.get(normalize("NFC", full_name))

    def with_text(self, project: str, name: str, fingerprint: str) -> Memory | None:
        """Find the file that has a text now: the one named, or else another of the same author."""
        if (file := self.named(f"{project}/{name}")) and self.has_fingerprint(file, fingerprint):
            return file
        if project not in self._texts:
            files = reversed(self.by_project.get(project, ()))
            self._texts[project] = {(_author(name_of(f)), self.fingerprint(f)): f for f in files}
        return self._texts[project].get((_author(name), fingerprint))

    def text(self, file: Memory) -> Text:
        """Return a file's description and body, as a build has them."""
        if self._judgement.published:
            return text_of(file)
        local = self._judgement.cleaner
        cleaner = self._cache.call(Cleaner, local.policy, local.repeats.values, published=True)
        traces = self._judgement.built[file.folder.key]
        found = self._judgement.redactors[file.folder.key].attachments
        withheld = tuple(to for (path, to), one in found if one.is_withheld and path == file.path)
        return self._cache.call(_as_built, file, cleaner, traces, withheld)

    def fingerprint(self, file: Memory) -> str:
        if self._judgement.published:
            return self._cache.call(_fingerprint_in_view, file)
        return self._cache.call(_fingerprint, self.text(file))

    def has_fingerprint(self, file: Memory, fingerprint: str) -> bool:
        """Compare a file's fingerprint. Most texts are the same in both views, which is quicker."""
        in_view = self._cache.call(_fingerprint_in_view, file)
        return fingerprint == in_view or fingerprint == self.fingerprint(file)

    def text_id(self, file: Memory) -> str:
        """Hash a file's name together with its text."""
        return _fingerprint(Text.of(f"{name_of(file)} {self.fingerprint(file)}"))

    def whole_id(self, file: Memory) -> str:
        """Hash all that a prompt has of a file, whatever its name."""
        return _fingerprint(with_fields(file, self.text(file)))

    def find(self, file: Memory, quote: str) -> Spot | None:
        """Find a quote, however its lines are wrapped."""
        text, wanted = with_fields(file, self.text(file)), on_one_line(quote)
        flat, starts = self._cache.call(_flattened, text.value)
        if (start := flat.find(wanted) if wanted else -1) < 0:
            return None
        end = start + len(wanted)
        first, last = (text.lines[bisect_right(starts, at) - 1] for at in (start, end - 1))
        return Spot(file, start, end, range(first, max(first, last) + 1))

    def safe(self, record: R, about: Memory) -> R:
        """Mask and bound a record's own words by today's rules, less what rests on lost text."""
        known = self.files_with(about) if (rare := noted_rare(record)) else ()
        lost = frozenset(word for word in rare if word not in known)
        return self._cache.call(Masker.record, self._masker(about), record, lost)

    def safe_words(self, words: str, field: str, about: Memory) -> str:
        """Mask and bound what was said of a file. Words that repeat hidden text are withheld."""
        return self._masker(about).words(words, field)

    def files_with(self, about: Memory) -> Counter[str]:
        """Count for each word how many published files of this file's project have it."""
        if (project := about.folder.project) not in self._words:
            words = (self._cache.call(_words_in, file) for file in self.by_project[project])
            self._words[project] = self._cache.call(_counted, *words)
        return self._words[project]

    def _masker(self, about: Memory) -> Masker:
        cleaner, traces = self._judgement.cleaner, self._judgement.built[about.folder.key]
        repeats_hidden = self._repeats_hidden if cleaner.published else None
        return Masker(cleaner, traces, about.address, repeats_hidden)

    def _repeats_hidden(self, words: str, project: str) -> bool:
        if project not in self._hidden:
            own = (one for one in self._judgement.folders if one.project.id == project)
            self._hidden[project] = {
                run
                for note, _, _, reason in chain(*(folder.files for folder in own))
                for text in (note.body.value if reason else "", *hidden_passages(note))
                for run in word_runs(text)
            }
        shared = self._hidden[project].intersection(self._hidden[project] and word_runs(words))
        for file in self.by_project[project] if shared else ():
            shared.difference_update(word_runs(text_of(file).value))
        return bool(shared)


def name_of(file: Memory) -> str:
    """Return a file's path below its project."""
    return file.full_name.partition("/")[2]


def text_of(file: Memory) -> Text:
    """Return a file's description and body, as its view has them."""
    return _joined(file, file.description, file.body.text)


def with_fields(file: Memory, text: Text | None = None) -> Text:
    """Put the rest of a file's frontmatter before its text, as a prompt has it."""
    text, head = text or text_of(file), field_lines({"name": file.address.name, **file.extra})
    return Text("\n".join((*head, text.value)), (*[1] * len(head), *text.lines))


def on_one_line(text: str) -> str:
    """Put a text into the form in which quotes are compared and kept."""
    return visible(normalize("NFC", " ".join(text.split())))


def _author(name: str) -> str:
    return name.partition("/")[0] if name.startswith("by--") else ""


def _words_in(file: Memory) -> frozenset[str]:
    return words_in(with_fields(file).value)


def _counted(*words: frozenset[str]) -> Counter[str]:
    return Counter(chain(*words))


def _joined(file: Memory, description: str | None, body: Text) -> Text:
    if not description:
        return body
    head = f"description: {' '.join(description.split())}\n"
    return Text(head + body.value, (file.description_line, *body.lines))


def _as_built(file: Memory, cleaner: Cleaner, traces: Traces, withheld: tuple[str, ...]) -> Text:
    """Take out of a file of the local view what a build would, and its `withheld` links."""

    def built(prose: Prose, role: Role) -> Text:
        def parse(value: str) -> Document:
            if value == prose.text.value:
                return prose.document
            return markdown.parse_inline(value) if prose is file.summary else markdown.parse(value)

        text = traces.without_wiki_links(cleaner.text(prose.text).text, file.address)
        return traces.prose(text, file.address, parse, withheld.__contains__, role=role)[1].text

    description = file.summary and built(file.summary, "description").value
    return _joined(file, description, built(file.body, "index" if file.is_index else "memory"))


def _fingerprint_in_view(file: Memory) -> str:
    return _fingerprint(text_of(file))


def _fingerprint(text: Text) -> str:
    words = normalize("NFC", " ".join(text.value.split()))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:16]


def _flattened(text: str) -> tuple[str, list[int]]:
    """Put a text on one line, and list where each of its lines starts there."""
    lines = [flat and f"{flat} " for flat in map(on_one_line, text.split("\n"))]
    return "".join(lines), list(accumulate(map(len, lines[:-1]), initial=0))
