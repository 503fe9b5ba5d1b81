"""Do all the work on one file that needs no other file: cleaning and parsing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.document import Document
from mkdocs_agent_memory.core.report import Occurrence
from mkdocs_agent_memory.core.source import Frontmatter, Note, Value
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.core.urls import digest
from mkdocs_agent_memory.core.view import Masked
from mkdocs_agent_memory.privacy.cleaning import Cleaned, Cleaner, split_ending
from mkdocs_agent_memory.privacy.passages import about_the_user
from mkdocs_agent_memory.privacy.sensitive import SENSITIVE, flagged_passages
from mkdocs_agent_memory.privacy.values import GUESSED, Repeats

_SESSION = re.compile(
    r"(?i)(?:session|conversation|transcript|(?:thread|chat)(?=[-_ ]?(?:uu)?id))s?"
    r"(?:[-_ ]?(?:(?:uu)?id|ref|url|link|name|file|path|log)s?)?$"
)
_SAMPLE = 200
"""Characters that the audit shows of a file whose encoding was guessed."""
_OWN_PLACE = ("name", "description", "type")


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """A file without its own secrets. It may still name withheld files, or repeat a secret."""

    name: str | None
    description: str | None
    type: str | None
    """As written, since a repeated secret is found only in its own case."""
    extra: Mapping[str, Value]
    body: Text
    masked: tuple[Masked, ...]
    passages: int
    secrets: tuple[str, ...]
    """What was masked, so that its repeats can be. It never enters a view."""
    occurrences: tuple[Occurrence, ...]
    unshown: tuple[Occurrence, ...]
    """Secrets that its published text does not show, whose repeats are masked all the same."""
    summary: Document | None
    document: Document | None
    """The description and the body, parsed. None leaves that to `compile_file`."""


def make_draft(note: Note, cleaner: Cleaner, is_shown: bool) -> Draft:
    fields = _Fields(cleaner)
    for part in split_ending(note.file)[0].split("/"):
        fields.string(part.encode(errors="replace").decode(), "file name")
    name, description, kind = (
        fields.string(note.frontmatter.text(key) or "", key).strip() or None for key in _OWN_PLACE
    )
    extra = fields.mapping(_other_keys(note.frontmatter))
    sections = about_the_user(note) if cleaner.policy.withholds_user else ()
    body = cleaner.text(note.body, sections=sections)
    guessed, misread = _guess_findings(note, body.text, cleaner)
    in_fields = [hit._replace(line=None) for one in fields.cleaned for hit in one.masked]
    return Draft(
        name=name,
        description=description,
        type=kind,
        extra=extra,
        body=body.text,
        masked=(*in_fields, *body.masked),
        passages=sum(one.passages for one in (*fields.cleaned, body)),
        secrets=tuple(secret for one in (*fields.cleaned, body) for secret in one.secrets),
        occurrences=(*guessed, *_flagged(note, cleaner), *fields.occurrences, *body.occurrences),
        unshown=(*misread, *(secret for one in (*fields.cleaned, body) for secret in one.unshown)),
        summary=markdown.parse_inline(description) if is_shown and description else None,
        document=markdown.parse(body.text.value) if is_shown else None,
    )


def _guess_findings(
    note: Note, body: Text, cleaner: Cleaner
) -> tuple[tuple[Occurrence, ...], tuple[Occurrence, ...]]:
    """Return the audit's question about a guessed encoding, and the secrets of another reading.

    The file may be UTF-8 with one stray byte, in which case the guess has garbled its labels.
    """
    if not note.guess:
        return (), ()
    texts = (f"{one.key}: {one.text}" for one in note.frontmatter.assignments if one.text)
    data = "\n".join([*texts, note.body.value]).encode(note.guess.encoding, "replace")
    misread = cleaner.secrets(data.decode(errors="replace"))
    lines = Repeats(one.value for one in misread).string(body.value).split("\n")
    sample = next((line for line in lines if not line.isascii()), lines[0])[:_SAMPLE]
    shown = f"Read as {note.guess.encoding}: {sample}"
    return (Occurrence(GUESSED, False, None, GUESSED, shown, note.guess.checksum, ""),), misread


def _flagged(note: Note, cleaner: Cleaner) -> Iterator[Occurrence]:
    """Yield the audit's question about each passage that an agent has flagged."""
    for key, line, text in flagged_passages(note, cleaner.policy):
        shown = " ".join(cleaner.string(text).split())
        place = line if line >= note.body.lines[0] else None
        yield Occurrence(SENSITIVE, False, place, digest(key), shown, key, "")


def _other_keys(frontmatter: Frontmatter) -> dict[str, Value]:
    """Return the keys that have no field of their own, as a list under `description` has none."""
    return {
        key: value
        for key, value in frontmatter.data.items()
        if key.lower() not in _OWN_PLACE or (value and not frontmatter.text(key))
    }


class _Fields:
    """Cleans the keys and values of one frontmatter, and keeps what it took out."""

    def __init__(self, cleaner: Cleaner) -> None:
        self._cleaner = cleaner
        self.cleaned: list[Cleaned] = []
        self.occurrences: list[Occurrence] = []

    def string(self, value: str, label: str) -> str:
        return self._keep(self._cleaner.value(value), label)

    def _keep(self, cleaned: Cleaned, label: str) -> str:
        self.cleaned.append(cleaned)
        for one in () if _SESSION.search(label) else cleaned.occurrences:
            before = f"{self._cleaner.string(label)}: {one.before}"
            self.occurrences.append(replace(one, line=None, before=before))
        return cleaned.text.value

    def mapping(self, values: Mapping[str, Value], outer: str = "") -> dict[str, Value]:
        return {
            self.string(key, "key"): self._value(key, value, outer)
            for key, value in values.items()
            if not (self._cleaner.published and _SESSION.search(key))
        }

    def _value(self, key: str, value: Value, outer: str) -> Value:
        if isinstance(value, dict):
            return self.mapping(value, key)
        if isinstance(value, list):
            return [self._value(key, item, outer) for item in value]
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        cleaned = self._keep(self._cleaner.field(key, text, outer), key)
        return value if cleaned == text else cleaned
