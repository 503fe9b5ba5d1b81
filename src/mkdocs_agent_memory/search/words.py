"""Text to words. `site/assets/search-words.js` splits a query in the browser in the same way."""

import re
import unicodedata
from functools import cache

from mkdocs_agent_memory.model.text import MASKED

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa"
    "\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
"""Scripts with no spaces between words, and Hangul, whose words carry their particles."""

UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
MAX_WORD = 48

# Accents (but the one of й), Hebrew and Arabic vowels, and invisible marks and fillers.
_IGNORED = re.compile(
    "(?<![иИ])\u0306|[\u0300-\u0305\u0307-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0640\u064b-\u065f\u0670\u115f\u1160\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_PLAIN_LETTERS = str.maketrans("đĐðÐłŁøØıςةىیک", "dDdDlLoOiσهييك") | str.maketrans(
    {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ʼ": " "}
)
_SIGNS_TO_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_.-" else 32 for byte in range(256)
)
_NOT_IN_WORD = re.compile(r"[^\w .-]")
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z0-9])(?=.[a-z]{2}))")


def words(text: str) -> str:
    """Return the words under which a text is found, with spaces between them.

    An identifier gives its parts and itself: `maxIdle` and `max_idle` give `max idle maxidle`.
    Unspaced text gives each character with the next, which finds any part of it with no dictionary.
    """
    text = text.replace(MASKED, " ")  # or one query would list the files that hold credentials
    return " ".join(filter(None, map(_indexed, _between_signs(text))))


def split(text: str) -> list[list[str]]:
    """Return the parts of each word or identifier, and each unspaced run as a single part."""
    return [parts for chunk in _chunks(text) if (parts := _parts(chunk))]


def pairs(run: str) -> list[str]:
    """Return each character joined to the next. The last one stands alone."""
    return [*map(str.__add__, run, run[1:]), run[-1]]


def whole(parts: list[str]) -> str:
    return "".join(parts)[:MAX_WORD]


def name_key(name: str) -> str:
    """Return the word under which a page is found by the whole of one of its names."""
    return "=" + "".join(part for parts in split(name) for part in parts)


def in_order(text: str) -> str:
    """Return a text in a form that holds the same form of each phrase in it."""
    spaced = UNSPACED_RUN.sub(lambda run: " ".join(run[0]), " ".join(_chunks(text)))
    return f" {' '.join(_parts(spaced.lower()))} "


def _between_signs(text: str) -> list[bytes]:
    """Split at the ASCII signs that join no identifier. Bytes do that far faster than a pattern."""
    return text.encode(errors="replace").translate(_SIGNS_TO_SPACES).split()


def _chunks(text: str) -> list[str]:
    """The words, identifiers and unspaced runs, folded but for their case."""
    bare = unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text)))
    kept = _NOT_IN_WORD.sub(_instead_of, bare.translate(_PLAIN_LETTERS))
    return " ".join(UNSPACED_RUN.split(kept)).split()


def _instead_of(match: re.Match[str]) -> str:
    category = unicodedata.category(match[0])
    return match[0] if category[0] == "M" else "" if category == "Cf" else " "


def _parts(chunk: str) -> list[str]:
    spaced = chunk if chunk.islower() else _HUMP.sub(" ", chunk).lower().replace("ς", "σ")
    return spaced.replace("_", " ").replace(".", " ").replace("-", " ").split()


@cache
def _indexed(piece: bytes) -> str:
    """Most pieces need no folding, which would take most of the time."""
    text = piece.decode().strip("_.-")
    if piece.isascii():
        return _of_word(text)
    if UNSPACED_RUN.fullmatch(text) and unicodedata.is_normalized("NFKC", text):
        return " ".join(pairs(text))
    found = (" ".join(pairs(c)) if UNSPACED_RUN.match(c) else _of_word(c) for c in _chunks(text))
    return " ".join(filter(None, found))


def _of_word(chunk: str) -> str:
    if chunk.isalnum() and chunk.islower():
        return chunk[:MAX_WORD]
    parts = _parts(chunk)
    if len(parts) < 2:
        return whole(parts)
    return " ".join([part[:MAX_WORD] for part in parts]) + " " + whole(parts)
