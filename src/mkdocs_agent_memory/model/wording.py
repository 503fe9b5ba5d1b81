"""Small helpers for messages."""

import re

_CONTROL = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029"
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"  # Unicode's Bidi_Control
)


def printable(line: str) -> str:
    """Escape what would start a new line, steer the terminal or reorder the text."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], line)


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
