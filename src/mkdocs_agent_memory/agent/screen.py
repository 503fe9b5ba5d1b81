"""Have an agent find what an author would regret publishing, and unmasked credentials."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from pathlib import Path

import msgspec

from mkdocs_agent_memory.agent.job import DATA, Job, Part, section, unescaped
from mkdocs_agent_memory.audit.answers import HOLD, Answer, save
from mkdocs_agent_memory.audit.review import AuditedProject
from mkdocs_agent_memory.audit.screened import read_screened, remember_screened
from mkdocs_agent_memory.core.cache import NO_CACHE
from mkdocs_agent_memory.core.machine import passage_salt
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.privacy.sensitive import WORD, passage_key, public_texts
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.reviews.published import Spot, with_fields
from mkdocs_agent_memory.sources.notes import read_instruction

_MAX_WORDS = 200

_OPENING = f"""\
The notes below were saved by coding agents, and are about to go onto a website that all of their \
authors' colleagues can read. Read every line of every file, and report each passage that an \
author would regret having published:

- a person's pay, debts, benefits, savings or money troubles;
- health, family, relationships, housing or other private life, the author's own included;
- legal trouble, identity or account numbers, or a home address;
- a judgement of a named person that would hurt or embarrass them, and swearing;
- a password, key or token that is written out and not replaced by ‹masked›.

Ordinary technical and business notes are not sensitive: leave out prices, budgets, host names, \
people's names and roles, how the author likes to work, and the mere mention of a credential. A \
person has to answer for each passage that you report, and most files have none.

Answer with this JSON alone, or with an empty list:

{{"sensitive": [{{"file": "…", "quote": "…", "why": "…"}}]}}

- `file` is named as after "file:" below.
- `quote` is the sensitive words themselves: one unbroken stretch of up to 300 characters, copied \
exactly. Report each place in which they stand, also in a description or an index.
- `why` says in one short sentence what is sensitive, without repeating a credential.

{DATA}
"""


class Flagged(msgspec.Struct):
    file: str
    quote: str
    why: str | None = None


class Screen(Job[Flagged]):
    """It takes the audit's build, in which nothing is held back."""

    key = "sensitive"
    item = Flagged
    limit = 200_000

    def __init__(self, build: Build, audit_file: Path, team: Build | None = None) -> None:
        """Take also the build of a team folder, which may have copies of these files."""
        self._audit_file = audit_file
        self._builds = (build, team or build)
        self.unverified: set[str] = set()
        """The files of which a flagged passage could not be found."""
        screened, published = read_screened().texts, build.published
        chosen = {key for project in _chosen(build) for key in project.folders}
        wanted = (
            file
            for file in chain(*published.by_project.values())
            if file.folder.key in chosen
            and (text := published.whole_id(file)) not in screened
            and ("audit", text) not in build.reviews.seen
        )
        super().__init__(build, wanted)

    def text_id(self, file: Memory) -> str:
        """Hash the frontmatter too, as any field may be sensitive."""
        return self.build.published.whole_id(file)

    def blocks(self, parts: Sequence[Part]) -> list[str]:
        return [_OPENING, *(section(piece) for part in parts for piece in part.pieces)]

    def keep(
        self, items: Sequence[Flagged], read: Collection[Memory], keeper: Keeper, agent: str
    ) -> None:
        published, reasons = self.build.published, {}
        for item in items:
            file = self.file(item.file)
            found = file and self.locate(item.file, _as_written(file, item.quote))
            if file and found and (words := self._on_disk(*found)):
                key = passage_key(words, "" if self._is_shared(words) else passage_salt())
                reasons[key] = published.safe_words(unescaped(item.why or ""), "why", file)
            else:
                self.dropped += 1
                self.unverified.update([file.full_name] if file else ())
        self.recorded += len(reasons)
        if reasons:
            save(self._audit_file, add=[Answer(HOLD, (key,)) for key in reasons])
        remember_screened(set(map(self.text_id, read)), reasons)
        # Colleagues need not screen again what they can all read.
        self.note_seen("audit", _shared(self.build, read), keeper)

    def _is_shared(self, words: list[str]) -> bool:
        """Tell whether others can read these words already. Their builds then have to hold them."""
        run = " ".join(words)
        return any(run in text for text in self._shared_texts)

    @cached_property
    def _shared_texts(self) -> list[str]:
        return [
            " ".join(WORD.findall(text.value))
            for build in self._builds
            for file in _shared(build, chain(*build.published.by_project.values()))
            for text in _texts_on_disk(build, file)
        ]

    def _on_disk(self, spot: Spot, quote: str) -> list[str]:
        """Find the longest run of a quote's words in its file on disk, which has no masks."""
        quoted, best, around = WORD.findall(quote), list[str](), list[str]()
        for text in _texts_on_disk(self.build, spot.file):
            lines = zip(text.lines, text.value.split("\n"), strict=True)
            words = WORD.findall(" ".join(line for n, line in lines if n in spot.lines))
            match = SequenceMatcher(None, words, quoted, autojunk=False).find_longest_match()
            best = max(best, words[match.a : match.a + match.size], key=len)
            around = around or words
        return (best or around)[:_MAX_WORDS]


def _chosen(build: Build) -> list[AuditedProject]:
    """List the projects that are not refused."""
    return [one for one in build.review.projects if one.state(build.answers) != "withheld"]


def _shared(build: Build, files: Iterable[Memory]) -> list[Memory]:
    """Keep the files of the chosen projects that are not this user's alone."""
    folders = {key for one in _chosen(build) if not one.owned.is_personal for key in one.folders}
    return [file for file in files if file.folder.key in folders]


def _as_written(file: Memory, quote: str) -> str:
    """Find a quote's words in its file, whatever marks stand between them: a miss is a leak."""
    words = re.findall(r"[^\W_]+", quote)[:_MAX_WORDS]
    found = re.search(r"[\W_]+".join(words), with_fields(file).value) if words else None
    return found[0] if found else quote


def _texts_on_disk(build: Build, file: Memory) -> Iterator[Text]:
    folders = (one for one in build.judgement.folders if one.shown.key == file.folder.key)
    notes = [one.note for folder in folders for one in folder.files]
    if file.key not in build.view.files:
        notes = [read_instruction(file.path.parent, file.path.name, NO_CACHE)]
    for note in notes:
        if note.path == file.path:
            yield from public_texts(note, build.judgement.cleaner.policy)
