"""A hit, and quick ways to the few stretches of a text that are worth a closer look."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_agent_memory.core.text import SUSPECTED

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


_CLASSES = {
    "0": string.digits,
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase + "@#$%^&",
    "!": "!",
    "-": "-",
    ".": "_.+/=:~\\*",
}
_OUTLINE = bytes(
    ord(next((name for name, members in _CLASSES.items() if chr(byte) in members), " "))
    for byte in range(256)
)
_TELLING = (
    # Digits, unless a plain number.
    re.compile(rb"0(?:(?<=[aA!]0)|0*+[aA!]|00000|000-0000|(?<=a[-.]0)0++(?![-.]0))[^ ]*"),
    re.compile(rb"A(?:(?<=aA)A|aA|(?<=AA)a)[^ ]*"),  # cases that are mixed as in no name
    re.compile(rb"![aA][^ ]*"),
)
_SHORTEST = 6
_ACCENTED = re.compile("[À-ÖØ-öø-ɏḀ-ỿ]")
_STARTS_ACCENTED = bytes([*range(0xC3, 0xCA), 0xE1])
"""In UTF-8. Most texts have none, which is far quicker to tell than by a search."""

WHOLE = (
    r"""(?<=`)[^\s`]{7,40}(?=`)|(?<=")[^\s"]{7,40}(?=")|(?<=')[^\s']{7,40}(?=')"""
    r"""|(?<=[ |])[\w!@#$][!#-&(-_a-{}~]{6,39}?(?<!\*\*)(?=[.,;:)]{0,2}(?:[\s|]|\*\*|<br|\Z))"""
)
"""A value that quotes or spaces set off, whichever symbols it holds."""


def unaccented(text: str) -> str:
    """Put a plain letter in place of each accented one, so that `Grüße#2031` is one word."""
    data = text.encode(errors="replace")
    if not any(byte in data for byte in _STARTS_ACCENTED):
        return text
    return _ACCENTED.sub(lambda letter: "E" if letter[0].isupper() else "e", text)


def find_runs(text: str) -> list[tuple[int, int]]:
    """Find, in order, the stretches without spaces, quotes or brackets that may be generated.

    They are sought in an outline with one byte for each class of character, which is many times
    faster to search than the text.
    """
    outline = text.replace("?", ":").encode("ascii", "replace").translate(_OUTLINE)
    spans = {
        (outline.rfind(b" ", 0, match.start()) + 1, match.end())
        for pattern in _TELLING
        for match in pattern.finditer(outline)
    }
    return sorted(span for span in spans if span[1] - span[0] >= _SHORTEST)


def lines_with(trigger: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each line on which a quick pattern is found, for a slow one to search."""
    end = 0
    while match := trigger.search(text, end):
        end = text.find("\n", match.start()) + 1 or len(text)
        yield text.rfind("\n", 0, match.start()) + 1, end
