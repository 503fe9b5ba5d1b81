"""The records of a reviews folder. docs/storage.md describes the format.

Anyone who can push to the team's repository can write one, so each is validated when it is read.
A record names a file by its path below its project, and a text by its fingerprint.
"""

from datetime import date, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

VERSION = 1

AgentRule = Literal[
    "conflict", "superseded", "overtaken-summary", "closed-work", "repeated-lesson", "promote"
]
"""The kinds of finding that an agent reports, the most misleading first."""

MAX_QUOTE = 600
MAX_QUESTIONS = 12
MAX_TOPICS = 12
MAX_WORDS = {
    "why": 600,
    "edit": 2000,
    "note": 1000,
    "summary": 400,
    "questions": 200,
    "topic": 50,
    "agent": 40,
    "by": 80,
}
"""The fields that hold a model's or a person's own words, with the most characters of each."""

_Moment = Annotated[datetime, Meta(tz=True)]


class Quote(Struct, frozen=True):
    file: str
    text: Annotated[str, Meta(min_length=1)]
    passages: int = 0
    """How many private passages the file had. What was said of it may repeat a later one."""
    file_text: str = ""
    """The file's fingerprint, by which it is found after a rename."""


_Quotes = Annotated[tuple[Quote, ...], Meta(min_length=1, max_length=2)]


class _Record(Struct, frozen=True, kw_only=True, tag_field="kind"):
    version: int = VERSION


class ModelWritten(_Record, frozen=True, kw_only=True):
    rare: str = ""
    """Its words that stood in only a few of the project's files, and so may be taken from those."""


class AgentFinding(ModelWritten, frozen=True, kw_only=True, tag="finding"):
    rule: AgentRule
    quotes: _Quotes
    """From the file that is at fault, and then from the other one."""
    why: str
    edit: str
    agent: str
    by: str
    when: _Moment


class Dismissal(_Record, frozen=True, kw_only=True, tag="dismissal"):
    """A person's word that a finding is none."""

    rule: AgentRule
    quotes: _Quotes
    note: str
    by: str
    when: _Moment


class Verdict(_Record, frozen=True, kw_only=True, tag="verdict"):
    file: str
    text: str
    verdict: Literal["ok", "wrong"]
    note: str
    by: str
    when: _Moment

    @property
    def is_ok(self) -> bool:
        return self.verdict == "ok"


class Abstract(ModelWritten, frozen=True, kw_only=True, tag="abstract"):
    file: str
    text: str
    summary: str
    questions: Annotated[tuple[str, ...], Meta(max_length=MAX_QUESTIONS)]
    topic: str
    expires: date | None
    language: str
    agent: str
    when: _Moment


class Seen(_Record, frozen=True, kw_only=True, tag="seen"):
    """The texts that an agent has read in one call, and need not read again."""

    task: Literal["review", "audit"]
    texts: tuple[str, ...]
    """Each is a hash of a file's name and its fingerprint, so no name stays behind."""


Record = AgentFinding | Dismissal | Verdict | Abstract | Seen


def named_files(record: Record) -> list[str]:
    """List the files that a record is about."""
    if isinstance(record, AgentFinding | Dismissal):
        return [quote.file for quote in record.quotes]
    return [] if isinstance(record, Seen) else [record.file]
