"""Where a secret, a suspect or a personal detail stands in text that a build would publish."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Occurrence:
    """It holds the value, so it is for a terminal alone and never enters a view."""

    kind: str
    is_certain: bool
    line: int | None
    """None in the frontmatter or the file's name."""
    context: str
    """A digest of the plain words of its line, which no masked value has a part in."""
    before: str = field(repr=False)
    value: str = field(repr=False)
    after: str = field(repr=False)
    """`before` and `after` are the rest of the line, with certain secrets masked."""
