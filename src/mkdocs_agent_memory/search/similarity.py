"""The most similar texts, by the cosine of their TF-IDF vectors, without comparing all pairs.

A text keeps its `_TERMS` heaviest terms, and through each it meets only the `_REACH` texts on
either side when all are ranked by that term's weight. So the work for one text has a bound,
whatever the number of texts. Meeting the top of each ranking instead would favour short texts.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_TERMS = 32
_REACH = 5
_ENOUGH = ((3, 0.115), (7, 0.08))
"""Shared terms and score. A few terms may be a coincidence, so they have to weigh more."""
_SCALE = 2**16 - 1
"""Weights are whole numbers up to this: they sort fast, and add up alike on every machine."""

Ints = NDArray[np.int64]


def nearest(
    texts: Sequence[bytes], excluded: Sequence[tuple[int, int]], limit: int
) -> list[tuple[int, int]]:
    """Pairs of a text's number and that of a similar one, best first for each text.

    A text is its terms as packed 32-bit numbers. No pair of `excluded` is given, in either order.
    """
    total = len(texts)
    text, term, weight = _weights(texts)
    pair, score = _scores(text, term, weight, total)
    ends = np.array(excluded, np.int64).reshape(-1, 2)
    is_free = ~np.isin(pair, np.concatenate((ends @ (total, 1), ends @ (1, total))))
    (first, second), score = np.divmod(pair[is_free], max(total, 1)), score[is_free]
    order = np.lexsort((-score, first))
    first, second = first[order], second[order]
    keep = _ranks(first) < limit
    return list(zip(first[keep].tolist(), second[keep].tolist(), strict=True))


def _weights(texts: Sequence[bytes]) -> tuple[Ints, Ints, Ints]:
    """Text, term and weight, for each text's heaviest terms among those that another text has."""
    total = len(texts)
    uses = np.frombuffer(b"".join(texts), np.uint32).astype(np.int64) << 24
    uses |= np.repeat(np.arange(total), [len(text) // 4 for text in texts])
    uses.sort()
    starts, repeats = _runs(uses)
    uses = uses[starts]
    text = uses & (2**24 - 1)
    _, spread = _runs(uses >> 24)
    term = np.repeat(np.arange(len(spread)), spread)
    # The floor keeps a term that two memories share from counting for nothing on a tiny site.
    weight = (1 + np.log(repeats)) * np.log(max(total, 20) / spread + 0.1)[term]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    shared = (spread > 1)[term]
    text, scaled, term = _heaviest_first(
        text[shared], (weight[shared] * _SCALE).astype(np.int64), term[shared], total
    )
    keep = _ranks(text) < _TERMS
    return text[keep], term[keep], scaled[keep]


def _scores(text: Ints, term: Ints, weight: Ints, total: int) -> tuple[Ints, Ints]:
    """The pairs that are similar enough, each as `first * total + second`, and their scores."""
    term, weight, text = _heaviest_first(term, weight, text, len(term) and int(term.max()) + 1)
    starts, lengths = _runs(term)
    met = np.repeat(np.minimum(lengths, 2 * _REACH + 1), lengths)
    start, end = np.repeat(starts, lengths), np.repeat(starts + lengths, lengths)
    first = np.clip(np.arange(len(term)) - _REACH, start, end - met)
    theirs = np.repeat(first - (np.cumsum(met) - met), met)
    theirs += np.arange(len(theirs))
    products = np.repeat(weight, met) * weight[theirs] >> 16
    products |= (np.repeat(text * total, met) + text[theirs]) << 16
    products.sort()
    starts, shared = _runs(products >> 16)
    pair, score = products[starts] >> 16, np.add.reduceat(products & _SCALE, starts)
    keep = np.any([(shared >= terms) & (score >= least * _SCALE) for terms, least in _ENOUGH], 0)
    pair, score = pair[keep], score[keep]
    is_other = pair % (total + 1) != 0
    return pair[is_other], score[is_other]


def _heaviest_first(group: Ints, weight: Ints, item: Ints, groups: int) -> tuple[Ints, Ints, Ints]:
    """Sort by group, then by falling weight. One packed key is far faster than `lexsort`."""
    bits = 47 - groups.bit_length()
    packed = (group << 16 | _SCALE - weight) << bits | item
    packed.sort()
    return packed >> bits + 16, _SCALE - (packed >> bits & _SCALE), packed & (2**bits - 1)


def _runs(values: Ints) -> tuple[Ints, Ints]:
    """The start and the length of each run of equal values."""
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=len(values))


def _ranks(values: Ints) -> Ints:
    """Each value's position in its run."""
    return np.arange(len(values)) - np.repeat(*_runs(values))
