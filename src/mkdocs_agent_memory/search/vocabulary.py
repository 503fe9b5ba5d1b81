"""Words as numbers."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mkdocs_agent_memory.search.language import stems

Ints = NDArray[np.int64]


class Vocabulary(NamedTuple):
    """A term is all the words that have one stem."""

    words: list[str]
    term_of_word: list[int]
    stems: list[str]
    """Of each term."""
    uses: NDArray[np.int32]
    """The term of each word of each text."""
    lengths: Ints
    """How many of `uses` each text has."""


def vocabulary(texts: Iterable[str]) -> Vocabulary:
    """Number the words of texts that `words` has split."""
    word_numbers: dict[str, int] = defaultdict(count().__next__)
    numbered = [np.fromiter(map(word_numbers.__getitem__, t.split()), np.int32) for t in texts]
    words = list(word_numbers)
    term_numbers: dict[str, int] = defaultdict(count().__next__)
    term_of_word = list(map(term_numbers.__getitem__, stems(words)))
    uses = np.array(term_of_word, np.int32)[np.concatenate([np.empty(0, np.int32), *numbered])]
    lengths = np.array([len(text) for text in numbered], np.int64)
    return Vocabulary(words, term_of_word, list(term_numbers), uses, lengths)
