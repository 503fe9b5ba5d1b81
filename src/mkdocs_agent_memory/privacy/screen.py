"""The one way from files on disk to memory that may be shown."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory import markup
from mkdocs_agent_memory.links.resolver import Resolver, is_reference, stem
from mkdocs_agent_memory.markup.batch import Ahead
from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.document import Document
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.model.frontmatter import Problem
from mkdocs_agent_memory.model.paths import segment
from mkdocs_agent_memory.model.settings import Policy
from mkdocs_agent_memory.model.source import Library, Note
from mkdocs_agent_memory.model.text import Text
from mkdocs_agent_memory.model.view import Address, Masked, Memory, Prose, Target
from mkdocs_agent_memory.privacy import images, titles
from mkdocs_agent_memory.privacy.cleaning import Cleaned
from mkdocs_agent_memory.privacy.fields import map_strings, tags
from mkdocs_agent_memory.privacy.instructions import is_hidden_instruction
from mkdocs_agent_memory.privacy.judging import Judged, Judging, Section, flag_problems
from mkdocs_agent_memory.privacy.repeats import Repeats
from mkdocs_agent_memory.privacy.report import Omitted
from mkdocs_agent_memory.privacy.traces import Traces
from mkdocs_agent_memory.sources.walk import is_image

_parse_inline = memo.remembered(markup.parse_inline)


class Entry(NamedTuple):
    """An index's link to a memory."""

    key: str
    line: int
    label: str | None


class Screened(NamedTuple):
    memory: Memory
    entries: tuple[Entry, ...]


class Screen(Judging):
    """Judges every file first, since what is left of a text depends on which others are hidden."""

    def __init__(self, library: Library, policy: Policy, *, published: bool) -> None:
        # Most bodies are the same after cleaning, so parsing them need not wait for it.
        notes = (note for one in library.projects for shelf in one.shelves for note in shelf.notes)
        self._ahead = Ahead([note.body.value for note in notes if memo.is_new((Ahead, note))])
        super().__init__(library, policy, published=published)
        self.images: dict[str, Path] = {}
        self._traces = self._find_traces()
        self._cleaned: dict[Note, Cleaned] = {}
        self._repeats: dict[str, Repeats] = {}
        for id_, sections in groupby(self.sections, lambda section: section.folder.project):
            files = [judged for section in sections for judged in section.files]
            self._cleaned |= {judged.note: self._clean(judged.note) for judged in files}
            self._repeats[id_] = Repeats(
                secret for j in files for secret in j.fields.secrets + self._cleaned[j.note].secrets
            )

    def shown(self) -> dict[str, list[Screened]]:
        """The files of the view, by their part's key."""
        with closing(self._ahead):
            return {
                section.folder.key: [
                    self.screened(section, judged)
                    for judged in section.files
                    if not (self.published and judged.reason)
                ]
                for section in self.sections
            }

    def _clean(self, note: Note) -> Cleaned:
        cleaner = self.cleaner
        return memo.recall((Cleaned, note, cleaner.token), lambda: cleaner.text(note.body))

    def _draft(self, section: Section, judged: Judged) -> Cleaned:
        """The body, as far as it can be cleaned before it is parsed."""
        cleaned = self._cleaned.get(judged.note) or self._clean(judged.note)
        text = self._repeats[section.folder.project].text(cleaned.text)
        text = self._traces[section.folder.key].without_wiki_links(text, judged.address)
        return cleaned if text is cleaned.text else cleaned._replace(text=text)

    def _parse(self, text: str) -> Document:
        return memo.recall((markup.parse, text), lambda: self._ahead.parse(text))

    def screened(self, section: Section, judged: Judged) -> Screened:
        """Also for a file that is not among the sections' own, such as an old version."""
        draft = self._draft(section, judged)
        note, address, fields, reason = judged
        traces, repeats = self._traces[section.folder.key], self._repeats[section.folder.project]
        first, body = traces.prose(draft.text, address, self._parse, is_index=note.is_index)
        body = self._with_images(body, section, note)
        summary = None
        if fields.description:
            description = Text(fields.description, [1] * (fields.description.count("\n") + 1))
            description = traces.without_wiki_links(repeats.text(description), address)
            summary = traces.prose(description, address, _parse_inline, is_index=False)[1]
        name = fields.name and traces.string(repeats.string(fields.name), address)
        extra = map_strings(
            fields.extra, lambda value: traces.field(repeats.string(value), address)
        )
        assert isinstance(extra, dict)
        problems = tuple(self._problems(note, traces, address))

        def make() -> Memory:
            masked, passages = (*fields.masked, *draft.masked), draft.passages + fields.passages
            if note.original:
                earlier = [
                    Masked(at, self.cleaner.string(kind)) for at, kind in note.original.masked
                ]
                masked = (*earlier, *(hit for hit in masked if hit not in note.original.masked))
                passages += note.original.passages
            return Memory(
                address=address._replace(name=name),
                folder=section.folder,
                is_index=note.is_index,
                name=name or stem(address.file),
                title=titles.own_title(body.document, name, address.file),
                type=fields.type,
                tags=tags(extra),
                summary=summary,
                body=body,
                extra=extra,
                modified=note.modified,
                date_source=note.date_source,
                withheld=reason,
                passages=passages,
                masked=masked,
                problems=problems,
                load=note.load,
                path=note.path,
            )

        # An unchanged memory stays the same object, on which later stages key what they keep.
        texts = [(prose.text.value, prose.targets) for prose in (body, summary) if prose]
        varying = (address, reason, name, repr(extra), problems, *texts)
        memory = memo.recall((Memory, note, section.folder, self.cleaner.token, *varying), make)
        # Taken before any line is dropped: one line may list a withheld and a published memory.
        entries = tuple(
            Entry(key, line, label and traces.string(label, address))
            for key, line, label in (_entries(first) if note.is_index else ())
        )
        if note.is_index and draft.passages and self.published:
            # The agent loads an entry in a private passage, so its memory is not unindexed.
            whole = traces.parsed(note.body, address, self._parse)
            entries += tuple(Entry(key, line, None) for key, line, _ in _entries(whole))
        if note.is_index and note.original:
            entries = (*self._original_entries(section, address), *entries)
        return Screened(memory, entries)

    def _original_entries(self, section: Section, index: Address) -> Iterator[Entry]:
        """A collected index lacks the lines that also listed a withheld memory."""
        files = {judged.note.file: judged for judged in section.files}
        for file, original in section.shelf.folder.originals.items():
            if original.index_line and (judged := files.get(file)):
                title = self.cleaner.string(original.title or "") if judged.note.original else ""
                title = self._traces[section.folder.key].string(title, index)
                yield Entry(judged.address.key, original.index_line, title)

    def _find_traces(self) -> dict[str, Traces]:
        addresses = {s.folder.key: [j.address for j in s.files] for s in self.sections}
        hidden: set[str] = set()
        if self.published:
            for section in self.sections:
                addresses[section.folder.key] += section.unread
                hidden.update(j.address.key for j in section.files if j.reason)
                hidden.update(address.key for address in section.unread)
        resolver = Resolver(
            (address for part in addresses.values() for address in part),
            {s.project.id: s.project.aliases for s in self.sections},
        )
        frozen = frozenset(hidden)

        def traces(section: Section) -> Traces:
            project = section.project
            parts = [f"{project.id}/{shelf.prefix}" for shelf in project.shelves]
            nearby = [address for key in (*parts, section.folder.key) for address in addresses[key]]
            by_name = section.rules.reason_by_name
            instruction = partial(is_hidden_instruction, section)
            return Traces(
                resolver, frozen, nearby, by_name if self.published else None, instruction
            )

        return {section.folder.key: traces(section) for section in self.sections}

    def _problems(self, note: Note, traces: Traces, address: Address) -> Iterator[Problem]:
        for line, message in (*note.frontmatter.problems, *flag_problems(note)):
            yield Problem(line, traces.string(self.cleaner.string(message), address))

    def _with_images(self, body: Prose, section: Section, note: Note) -> Prose:
        targets = tuple(
            self._image(link.target, section, note) or target
            if not target.keys and link.kind != "code" and is_image(link.target)
            else target
            for link, target in body.links()
        )
        return body._replace(targets=targets)

    def _image(self, target: str, section: Section, note: Note) -> Target | None:
        part = section.folder
        try:
            found = images.find_image(section.shelf.folder.path, note.file, target)
        except UnreadableError as error:
            self.report.skipped.append(Omitted(part.project, part.key, target, str(error)))
            return None
        if not found or (self.published and section.rules.reason_by_name(found[0], untyped=False)):
            return None
        name, _, ending = self.cleaner.file(found[0]).rpartition(".")
        name += "" if ending.islower() else f".{ending}"
        key = f"{part.key}{'/'.join(map(segment, name.split('/')))}.{ending.lower()}"
        self.images[key] = found[1]
        return Target("image", (key,))


def _entries(index: Prose) -> Iterator[Entry]:
    for link, target in index.links():
        if target.kind == "memory" and is_reference(link, in_index=True):
            yield Entry(target.keys[0], index.text.lines[link.line], link.label)
