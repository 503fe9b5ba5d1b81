"""Private keys in PEM, OpenSSH, PGP and PuTTY form."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.shapes import looks_random

_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_BEGIN = re.compile(rf"-{{4,5}} ?BEGIN {_LABEL}|Private-Lines: \d+")
# What stands between the lines of a key that is quoted, commented, escaped or concatenated.
_GAP = r"""(?>(?:\\{1,2}[nr]|<br ?/?>|[\s>"'`,#*\\…]|(?<=["' ])(?:\+|//|-)(?=\s)|\.\.\.){0,200})"""
_HEADERS = re.compile(rf"(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}){{0,6}}")
_DATA = re.compile(rf"{_GAP}([A-Za-z0-9+/=]+)")
_END = re.compile(rf"{_GAP}(?:[\w+/=]{{1,80}}+{_GAP}){{0,2}}-{{4,5}} ?END {_LABEL}")
_FULL_LINE = 40


def find(text: str) -> Iterator[Hit]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    position = 0
    while begin := _BEGIN.search(text, position):
        position = begin.end()
        if end := _end_of_key(text, position):
            yield Hit(begin.start(), end, "private key")
            position = end


def _end_of_key(text: str, position: int) -> int | None:
    """Follow the Base64 rather than seek the END line, so a mere mention hides no prose."""
    if headers := _HEADERS.match(text, position):
        position = headers.end()
    end = None
    while data := _DATA.match(text, position):
        line = data[1]
        is_data = len(line) >= _FULL_LINE or line.endswith("=") or looks_random(line)
        if not is_data or (end is None and len(line) < 16):
            break
        end = position = data.end()
    if end and (closing := _END.match(text, end)):
        return closing.end()
    return end
