"""The words of a text that tell what it is about, as the numbers that `neighbours` compares."""

import re
from array import array
from functools import cache
from zlib import crc32

from mkdocs_agent_memory.search.language import FILLERS, stem
from mkdocs_agent_memory.search.words import UNSPACED, words

_IDLE = FILLERS | {"apply", "masked", "withheld"}
_TELLING_PAIR = re.compile(rf"(?![\u3040-\u309f]+$)[{UNSPACED}]{{2}}")
"""Hiragana alone is mostly grammar."""


def terms(text: str) -> bytes:
    """Return 32 bits for each telling word. The terms of two texts can be joined with `+`."""
    return terms_of_words(words(text))


def terms_of_words(split: str) -> bytes:
    """As `terms`, for a text that `words` has split already."""
    return array("I", filter(None, map(_term, split.split()))).tobytes()


@cache
def _term(word: str) -> int:
    tells = not word.isdecimal() if len(word) > 2 else _TELLING_PAIR.match(word)
    return crc32(stem(word).encode()) if tells and word not in _IDLE else 0
