"""Memory as it is on disk. Nothing here is safe to publish."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Load:
    """An index measured on disk against the agent's load limit."""

    lines: int
    units: int
    cut_line: int | None
    """The first line on disk that does not load."""
