"""Number each word once, so that the next index is made from numbers and not from strings.

The numbers depend on what the process has indexed before, so no file may show them or their order.
They are not in the `Cache`, which forgets all that one build does not use.
"""

import threading
from array import array
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mkdocs_agent_memory.search.words import base_form, stem

Numbers = NDArray[np.int32]

_LOCK = threading.Lock()
_NUMBERS: dict[str, int] = defaultdict(count().__next__)
_FACTS = array("i")
_SORTED = array("i")


class Lexicon(NamedTuple):
    """By each word's number. Stems and base forms are numbered as words are."""

    words: list[str]
    stems: Numbers
    bases: Numbers
    letters: Numbers
    """Its length, or 0 if it is not all letters."""
    ranks: Numbers
    """Its place among the sorted words."""

    def spell(self, numbers: Numbers) -> list[str]:
        return list(map(self.words.__getitem__, numbers.tolist()))


def number_words(words: Iterable[str]) -> Numbers:
    with _LOCK:
        return np.fromiter(map(_NUMBERS.__getitem__, words), np.int32)


@lru_cache(maxsize=50_000)
def number_text(split: str) -> Numbers:
    """Number the words of a text that `words` has split."""
    return number_words(split.split())


def lexicon() -> Lexicon:
    """Describe the words that were numbered so far."""
    with _LOCK:
        for word in list(_NUMBERS)[len(_FACTS) // 3 :]:
            short = stem(word)
            _FACTS.extend((_NUMBERS[short], _NUMBERS[base_form(short)], word.isalpha() * len(word)))
        words = list(_NUMBERS)
        stems, bases, letters = np.array(_FACTS, np.int32).reshape(-1, 3).T
        return Lexicon(words, stems, bases, letters, _ranks(words))


def _ranks(words: list[str]) -> Numbers:
    """Sort the new words in among the others, and return the place of each word."""
    spell = words.__getitem__
    new = sorted(range(len(_SORTED), len(words)), key=spell)
    places = [bisect(_SORTED, spell(number), key=spell) for number in new] if _SORTED else 0
    in_order = np.insert(np.array(_SORTED, np.int32), places, new)
    _SORTED[:] = array("i", in_order.tobytes())
    ranks = np.empty_like(in_order)
    ranks[in_order] = np.arange(len(words))
    return ranks
