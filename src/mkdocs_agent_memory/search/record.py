from datetime import datetime
from typing import NamedTuple


class Record(NamedTuple):
    """One page, as search sees it."""

    url: str
    """Relative to the site's root, and percent-encoded."""
    title: str
    description: str
    text: str
    """The body as plain text, each block ended by a newline."""
    project: str
    project_id: str
    type: str
    author: str | None
    agent: str
    modified: datetime | None
    tags: tuple[str, ...]
    withheld: bool
