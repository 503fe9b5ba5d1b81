"""Score each term in each page."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mkdocs_agent_memory.search.layout import SCORES, Record
from mkdocs_agent_memory.search.lexicon import Lexicon, Numbers, lexicon, number_text
from mkdocs_agent_memory.search.words import EXACT, words

Ints = NDArray[np.int64]

_SATURATION = 1.2
_LENGTH_IN_ALL, _LENGTH_IN_HEAD = 0.9, 0.5
"""BM25's `k1`, and its `b` for each of the two scores."""
_HEAD = 0.6
_BY_TYPE = {"index": 0.6, "instructions": 0.9}
"""An index repeats what its memories say, and an agent has loaded its instructions anyway."""
_NOT_CURRENT = 0.5


class Vocabulary(NamedTuple):
    """A term is all the words that have one stem."""

    lexicon: Lexicon
    words: Numbers
    """In the order of their first use."""
    term_of_word: Numbers
    uses: Numbers
    """The term of each word of each text."""
    lengths: Ints
    """How many of `uses` each text has."""


class Scores(NamedTuple):
    known: Vocabulary
    starts: Ints
    """Where each term's rows and scores start, and at last where they end."""
    rows: Ints
    scores: Ints


def score(records: Sequence[Record]) -> Scores:
    """Return the sum of two BM25 scores: over all of a page, and over its head alone."""
    texts = [*map(_head_of, records), *(record.words for record in records)]
    known = _vocabulary(texts)
    if not len(known.words):
        return Scores(known, np.zeros(1, np.int64), known.lengths[:0], known.lengths[:0])
    # An exact word repeats another, and must not make a page in Vietnamese count as longer.
    repeats = np.array([text.count(EXACT) for text in texts], np.int64)
    keys, scores = _summed(known, known.lengths - repeats)
    terms, rows = np.divmod(keys, len(records))
    scores *= np.array([_standing(record) for record in records])[rows]
    scaled = np.ceil(scores * ((SCORES - 2) / scores.max())).astype(np.int64)
    return Scores(known, np.searchsorted(terms, np.arange(terms[-1] + 2)), rows, scaled)


def _vocabulary(texts: Iterable[str]) -> Vocabulary:
    """Number the terms of texts that `words` has split, in the order of their first use."""
    numbered = list(map(number_text, texts))
    numbers, known = np.concatenate([np.empty(0, np.int32), *numbered]), lexicon()
    words = _distinct(numbers)
    stems = _distinct(known.stems[words])
    term_of_stem = np.zeros(len(known.words), np.int32)
    term_of_stem[stems] = np.arange(len(stems))
    terms = term_of_stem[known.stems]
    lengths = np.array([len(text) for text in numbered], np.int64)
    return Vocabulary(known, words, terms[words], terms[numbers], lengths)


def _distinct(numbers: Numbers) -> Numbers:
    """Drop each repeat, and keep the order."""
    firsts = np.full(numbers.max(initial=0) + 1, len(numbers))
    np.minimum.at(firsts, numbers, np.arange(len(numbers)))
    return numbers.take(np.sort(firsts[firsts < len(numbers)]))


def _summed(known: Vocabulary, lengths: Ints) -> tuple[Ints, NDArray[np.float64]]:
    """Add up both scores, as `_bm25` gives them. The vocabulary has the heads, then the bodies."""
    pages = len(lengths) // 2
    uses = known.uses.astype(np.int64) * pages
    uses += np.repeat(np.arange(2 * pages) % pages, known.lengths)
    heads, bodies = lengths[:pages], lengths[pages:]
    keys, scores = _bm25(uses, heads + bodies, _LENGTH_IN_ALL)
    head_keys, head_scores = _bm25(uses[: known.lengths[:pages].sum()], heads, _LENGTH_IN_HEAD)
    scores[np.searchsorted(keys, head_keys)] += _HEAD * head_scores
    return keys, scores


def _head_of(record: Record) -> str:
    shown = record.shown
    names = " ".join((shown.title, posixpath.splitext(shown.file)[0], *record.names))
    about = " ".join((shown.description, shown.index_line, shown.summary, *record.about))
    return _head(names, about)


@lru_cache(maxsize=50_000)
def _head(names: str, about: str) -> str:
    """Return the words of a page's names, twice, and of what it is said to be about."""
    called = " ".join(dict.fromkeys(words(names).split()))
    return f"{called} {called} {words(about)}"


def _bm25(uses: Ints, lengths: Ints, b: float) -> tuple[Ints, NDArray[np.float64]]:
    """Score each distinct use, by Lucene's formula. A use is `term * len(lengths) + page`."""
    keys, repeats = np.unique(uses, return_counts=True)
    spread = np.bincount(keys // len(lengths))
    rarity = np.log(1 + (len(lengths) - spread + 0.5) / (spread + 0.5))
    damping = _SATURATION * (1 - b + b * lengths / max(lengths.mean(), 1e-9))
    scores = repeats / (repeats + damping[keys % len(lengths)])
    scores *= np.repeat(rarity, spread)
    return keys, scores


def _standing(record: Record) -> float:
    return _BY_TYPE.get(record.facets.type, 1) * (1 if record.shown.is_current else _NOT_CURRENT)
