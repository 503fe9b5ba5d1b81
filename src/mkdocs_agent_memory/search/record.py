"""What search is given, and what it shows again."""

from datetime import datetime
from typing import NamedTuple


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

    def texts(self) -> tuple[str, ...]:
        return self.title, self.file, self.description, self.index_line, self.text


class Facets(NamedTuple):
    """What hits are filtered by."""

    project: str
    """Its id."""
    type: str
    author: str | None
    agent: str
    withheld: bool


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
    tags: tuple[str, ...] = ()
