from typing import NamedTuple


class Hit(NamedTuple):
    """The span of a secret value, without the key or quotes around it."""

    start: int
    end: int
    kind: str
    """A short label for messages, such as "GitHub token"."""
