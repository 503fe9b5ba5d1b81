"""The errors that users see as one line, and helpers for the words of a message."""

import re


class UserError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""


class UnreadableError(Exception):
    """One file cannot be used. The message is the reason, and the rest of the run goes on."""


_CONTROL = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029"
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"  # Unicode's Bidi_Control
)
_INVISIBLE = re.compile(r"[\u200b\u2060-\u2065\ufeff\U000e0000-\U000e007f]")


def printable(line: str) -> str:
    """Escape what would start a new line, steer the terminal or reorder the text."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], line)


def visible(line: str) -> str:
    """Do as `printable`, and also escape what a model would read and a person would not see."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], printable(line))


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def cut_short(text: str, limit: int) -> str:
    """Cut a text to at most `limit` characters, with an ellipsis where it was cut."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
