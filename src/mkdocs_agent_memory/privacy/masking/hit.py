from typing import NamedTuple

from mkdocs_agent_memory.model.text import SUSPECTED

POSSIBLE_PASSWORD = f"{SUSPECTED} password"
POSSIBLE_TOKEN = f"{SUSPECTED} token"


class Hit(NamedTuple):
    """The span of a secret value, without the key or quotes around it."""

    start: int
    end: int
    kind: str
    """A short label for messages, such as "GitHub token"."""
    certain: bool = True
    """False for a suspect, which only looks like a secret or stands where one might."""
