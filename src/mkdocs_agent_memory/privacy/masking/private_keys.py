"""Private keys in PEM, OpenSSH, PGP and PuTTY form."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import looks_random

_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_BEGIN = re.compile(rf"-{{4,5}} ?BEGIN {_LABEL}|Private-Lines: \d+")
# What stands between the lines of a key that is quoted, commented, escaped or concatenated.
_GAP = r"""(?:\\{1,2}[nr]|<br ?/?>|[\s>"'`,#*\\]|(?<=["' ])(?:\+|//|-)(?=\s)|\.\.\.|…){0,200}"""
_END = re.compile(
    rf"{_GAP}(?:[\w+/=]{{1,80}}{_GAP})?-{{4,5}} ?END {_LABEL}".replace("{0,200}", "{0,200}+")
)
_PART = re.compile(
    rf"{_GAP}+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}|([A-Za-z0-9+/=]+))"
)
_FULL_LINE = 40


def find(text: str, lower: str) -> Iterator[Hit]:
    if "private" not in lower:
        return
    position = 0
    while begin := _BEGIN.search(text, position):
        position = begin.end()
        if end := _end_of_key(text, position):
            yield Hit(begin.start(), end, "private key")
            position = end


def _end_of_key(text: str, position: int) -> int | None:
    """Follow the Base64 rather than seek the END line, so a mere mention hides no prose."""
    end = None
    while True:
        if end and (closing := _END.match(text, position)):
            return closing.end()
        if not (part := _PART.match(text, position)):
            return end
        if data := part[1]:
            is_data = len(data) >= _FULL_LINE or data.endswith("=") or looks_random(data)
            if not is_data or (end is None and len(data) < 16):
                return end
            end = part.end()
        position = part.end()
