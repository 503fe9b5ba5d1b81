"""The files of an index, and the records that it is made from.

The format is private, and `VERSION` changes with it.

`index.json` lists the others. Each of those is compressed JSON, named after its content (a file of
words after that of them all), so that a reader never mixes two builds. A row is a page's place in
the order from newest to oldest.

| Key | Each of its files holds |
| --- | --- |
| `words` | Some terms: their forms, and the step to each row and its score in one number |
| `spelling` | The words of one length, the commonest first |
| `pages` | For a range of rows: what a hit shows |
| `markdown` | The project, file, URL and Markdown path of every row |
"""

from datetime import datetime
from typing import NamedTuple

FOLDER = "assets/agent-memory/search"
"""Below the mount."""

MANIFEST = "index.json"
VERSION = 3

SCORES = 1000
"""Scores are whole numbers below this."""


class Successor(NamedTuple):
    file: str
    title: str
    url: str


class Shown(NamedTuple):
    """What a hit shows of a page. The index keeps it apart, to be fetched only for hits."""

    url: str
    """Relative to the site's root, and percent-encoded."""
    file: str
    title: str
    description: str
    index_line: str
    """What the index of its folder says of it."""
    text: str
    """The body as plain text, each block ended by a newline."""
    status: str | None
    """Why it no longer holds."""
    successor: Successor | None
    markdown: str
    """The path of its Markdown file below the mount."""
    summary: str = ""
    """Its abstract's, which a model wrote."""
    day: str | None = None
    """Of its last change."""
    verdict: dict[str, str] | None = None
    """A person's: `verdict`, `by`, `date` and `note`."""
    findings: tuple[dict[str, str], ...] = ()
    """Agents', that it is at fault: `rule`, `by`, `date` and `why`."""

    @property
    def is_current(self) -> bool:
        return not self.status and (self.verdict or {}).get("verdict") != "wrong"

    def texts(self) -> tuple[str, ...]:
        return self.title, self.file, self.description, self.index_line, self.text, self.summary


class Facets(NamedTuple):
    """What hits are filtered by."""

    project: str
    """Its id."""
    type: str
    author: str | None
    agent: str
    withheld: bool
    status: str = "current"
    topic: str | None = None


class Record(NamedTuple):
    """One page, as search sees it."""

    shown: Shown
    facets: Facets
    words: str
    """What `words` gives for the text. It is most of the work, so the caller can keep it."""
    project_name: str
    modified: datetime | None = None
    names: tuple[str, ...] = ()
    """Besides its title and its file's."""
    about: tuple[str, ...] = ()
    """Its tags, and its abstract's questions. They are searched, and never shown."""
    is_section: bool = False
    """Whether it is a later part of a long file, whose names lead to the first part alone."""
