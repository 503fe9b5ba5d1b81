"""Have an agent find the faults of content in a project's memory."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import cast, get_args

import msgspec

from mkdocs_agent_memory.agent.job import (
    DATA,
    Job,
    Part,
    Piece,
    packed,
    pieces,
    quoted,
    section,
    unescaped,
)
from mkdocs_agent_memory.checks.related import Related
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.reviews.current import Held, Raised, holding, is_same_fault
from mkdocs_agent_memory.reviews.keeping import Keeper
from mkdocs_agent_memory.reviews.published import name_of
from mkdocs_agent_memory.reviews.records import AgentFinding, AgentRule, Quote
from mkdocs_agent_memory.sources.dates import now

_SHARED = 0.4
"""The share of a call that a project's instruction files and indexes may take in every part."""
_NEIGHBOURS = 4
_MAX_KNOWN = 200

_OPENING = """\
Review the notes that coding agents have saved about a project. An agent loads these notes later \
and believes them, so a wrong one leads to wrong work. Today is {today}.

Read every file below. Then make one pass for each of these kinds of fault. In each pass, compare \
every note with itself, with its line in the index (MEMORY.md), with the other notes and with the \
instruction files, and report every fault:

- `conflict`: two passages give facts or instructions that cannot both hold. This includes a note \
that says to do what an instruction file forbids, and numbers, names or versions that disagree. \
An index or an instruction file can be at fault too.
- `superseded`: a note gives as current what a later note or an instruction file has replaced, \
removed or reversed.
- `overtaken-summary`: a note's description, its opening or its index line says what the \
note's own text has since overtaken.
- `closed-work`: a note gives work as open or planned that a file shows to be done, or is only a \
log of finished work. Check each list of next steps and open items against the later notes.
- `repeated-lesson`: two files each spell out the same lesson, so that one could go or point to \
the other. A mention in passing is not enough.
- `promote`: a note holds a standing rule that applies to everyone who works on the project, and \
no instruction file has it yet. Report only the few that matter most.

Be thorough, since one note may have several faults. Then test each finding, as a person has to \
read it. Keep it only if the quotes prove it, without a guess about what they mean or about what \
happened since. Drop it if both passages can be true, as of different things, places or machines. \
Drop it if the passage only tells how things stood on its day: an entry in a dated log, a snapshot \
"as of" a date, or anything that its file marks as history, as resolved or as replaced. An old \
passage is a fault where it still reads as an instruction, a fact to look up or work to do. Leave \
out matters of style, and never compare files of different projects.{new}

Answer with this JSON alone, the most misleading fault first, or with an empty list:

{{"findings": [{{"rule": "conflict", "file": "…", "quote": "…", "other_file": "…", \
"other_quote": "…", "why": "…", "edit": "…"}}]}}

- `file` is the file that has to change, named as after "file:" below. `quote` is the faulty \
passage: one unbroken stretch of up to 300 characters, copied exactly, with its Markdown.
- `other_file` and `other_quote` give the passage that shows the fault, which may be in the same \
file. Both are null if there is none. A finding is thrown away unless its quotes stand in its files.
- `why` says in one or two plain sentences what is wrong, and which side is likelier to be true.
- `edit` is the text that should stand in place of `quote`, or else says what to do. For `promote` \
it is the text to add to CLAUDE.md or a rule.

{data}
"""
_ONLY_NEW = (
    ' The files headed "New file" are new or have changed. The others were reviewed before: report '
    "only faults in which a new file has a part."
)
_KNOWN = "## Known already: do not report these again\n"


class Reported(msgspec.Struct):
    rule: str
    file: str
    quote: str
    other_file: str | None = None
    other_quote: str | None = None
    why: str | None = None
    edit: str | None = None


class Review(Job[Reported]):
    key = "findings"
    item = Reported
    limit = 520_000

    def __init__(self, build: Build, wanted: Iterable[Memory], person: str) -> None:
        super().__init__(build, wanted)
        self._person = person
        self._findings: list[Held | Raised] = [*build.reviews.findings]

    def split(self, project: str, limit: float) -> list[Part]:
        """Send a project whole if it fits, and else each new file beside its neighbours."""
        files, new = files_of(self.build, project), self.wanted[project]
        quotes = {file: pieces(file) for file in files}
        if _size(chain(*quotes.values())) <= limit:
            return [Part([*chain(*quotes.values())], new)]
        shared: list[Piece] = []
        for file in (one for one in files if one.is_index or one.key not in self.build.view.files):
            if _size([*shared, *quotes[file]]) <= _SHARED * limit:
                shared += quotes[file]
        # A changed instruction may contradict any memory.
        asked = files if any(file.key not in self.build.view.files for file in new) else new
        near = self._neighbours(files)
        groups = (
            [piece, *(quotes[other][0] for other in near[file][:_NEIGHBOURS])]
            for file in _walk(asked, near)
            for piece in quotes[file]
        )
        parts = list(packed(groups, limit, shared))
        # What every part has is done with the first, unless old files are asked for its sake.
        common = [file for file in new if quotes[file][0] in shared]
        for part in parts:
            part.done[:] = [file for file in part.done if file not in common]
        parts[-1 if set(asked) - set(new) else 0].done.extend(common)
        return parts

    def blocks(self, parts: Sequence[Part]) -> Iterator[str]:
        shown = [piece for part in parts for piece in part.pieces]
        files, new = {piece.file for piece in shown}, set(chain(*self.wanted.values()))
        yield _OPENING.format(today=now().date(), new="" if files <= new else _ONLY_NEW, data=DATA)
        for piece in shown:
            kind = "" if piece.file.key in self.build.view.files else " of instructions"
            yield section(piece, f"{'New file' if piece.file in new else 'File'}{kind}")
        known = [
            quoted(f"{record.rule} in {spots[0].file.full_name}: {record.quotes[0].text}")
            for _, record, spots, _ in self.build.reviews.findings
            if all(spot.file in files for spot in spots)
        ]
        if known:
            yield _KNOWN + "".join(known[:_MAX_KNOWN])

    def keep(
        self, items: Sequence[Reported], read: Collection[Memory], keeper: Keeper, agent: str
    ) -> None:
        for item in items:
            if not (held := self._verified(item, agent)):
                self.dropped += 1
            elif any(is_same_fault(held, one, by_line=_is_hidden(one)) for one in self._findings):
                self.known += 1
            else:
                keeper.add(held.record, held.files[0])
                self._findings.append(held)
                self.recorded += 1
        self.note_seen("review", read, keeper)

    def _verified(self, item: Reported, agent: str) -> Held | None:
        sides = [(item.file, item.quote)]
        if item.other_file or item.other_quote:
            sides.append((item.other_file or item.file, item.other_quote or ""))
        if item.rule == "promote" and not item.other_quote:  # it may name the file to add to
            del sides[1:]
        found = [one for side in sides if (one := self.locate(*side))]
        projects = {spot.file.folder.project for spot, _ in found}
        if len(found) < len(sides) or len(projects) > 1 or item.rule not in get_args(AgentRule):
            return None
        record = AgentFinding(
            rule=cast(AgentRule, item.rule),
            quotes=tuple(self._quote(spot.file, text) for spot, text in found),
            why=unescaped(item.why or ""),
            edit=unescaped(item.edit or ""),
            agent=agent,
            by=self._person,
            when=now(),
        )
        return holding(record, projects.pop(), self.build.published)

    def _quote(self, file: Memory, text: str) -> Quote:
        return Quote(name_of(file), text, file.passages, self.build.published.fingerprint(file))

    def _neighbours(self, files: Sequence[Memory]) -> dict[Memory, list[Memory]]:
        """List for each file those that its text is nearest to, and then those that it links to."""
        by_key, links = {file.key: file for file in files}, self.build.view.links
        near = {
            file: [*(one.place.key for one in self.related.of(file)), *links.get(file.key, ())]
            for file in files
        }
        return {f: [by_key[k] for k in dict.fromkeys(near[f]) if k in by_key] for f in files}

    @cached_property
    def related(self) -> Related:
        return Related(self.build.view, self.build.contexts, self.build.similar.result())


def files_of(build: Build, project: str) -> list[Memory]:
    """List a project's instruction files, indexes and memories, as far as the view has them."""
    own = build.view.projects[project]
    instructions = (one for one in build.report.instructions if one.folder.project == project)
    return [*instructions, *own.indexes, *own.memories]


def _is_hidden(known: Held | Raised) -> bool:
    return isinstance(known, Raised) and not known.is_shown


def _size(some: Iterable[Piece]) -> int:
    return sum(piece.size for piece in some)


def _walk(files: Sequence[Memory], near: dict[Memory, list[Memory]]) -> Iterator[Memory]:
    """Yield the files so that each is followed by its neighbours, which then share a part."""
    left = dict.fromkeys(files)
    while left:
        queue = [next(iter(left))]
        for file in queue:  # it grows in the loop
            if file in left:
                del left[file]
                yield file
                queue += near[file][:_NEIGHBOURS]
