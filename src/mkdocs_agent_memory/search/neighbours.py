"""The nearest texts, by the cosine of their TF-IDF vectors.

Among a few hundred texts the result is exact. Among more, the work for each text has a bound: it
keeps only its heaviest terms, and through each it meets only the texts on either side when all are
ranked by that term's weight. Meeting the top of each ranking instead would favour short texts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mkdocs_agent_memory.search.scoring import Ints

_TERMS_IN_ALL, _LEAST_TERMS = 100_000, 32
_PRODUCTS, _LEAST_REACH = 1_500_000, 5
_BATCH = 250
"""Texts that are compared with all others at once. More would take far more memory."""
_SCALE = 2**16 - 1
"""Weights are whole numbers up to this: they sort fast, and add up alike on every machine."""


class Neighbour(NamedTuple):
    position: int
    """Among the given texts."""
    score: float
    """From 0 to 1."""
    shared: int
    """How many terms the two texts were found to have in common."""


def nearest(texts: Sequence[bytes], limit: int) -> list[list[Neighbour]]:
    """Return the nearest other texts for each, best first. Each is given as its `terms`."""
    found: list[list[Neighbour]] = [[] for _ in texts]
    text, term, weight = _weights(texts)
    for pair, score, shared in _scores(text, term, weight, len(texts)) if len(text) else ():
        first, second = np.divmod(pair, len(texts))
        order = (first % _BATCH << 20 | 2 * _SCALE - score) << 32 | np.arange(len(pair))
        order.sort()  # far faster than `argsort`
        best = order[_ranks(first) < limit] & (2**32 - 1)
        columns = (first[best], second[best], np.minimum(score[best] / _SCALE, 1), shared[best])
        for position, *neighbour in zip(*(column.tolist() for column in columns), strict=True):
            found[position].append(Neighbour(*neighbour))
    return found


def _weights(texts: Sequence[bytes]) -> tuple[Ints, Ints, Ints]:
    """Return text, term and weight for each text's heaviest terms that another text has too."""
    total = len(texts)
    text, spread, repeats = _counts(texts)
    term = np.repeat(np.arange(len(spread)), spread)
    # The floor keeps a term that two memories share from counting for nothing on a tiny site.
    weight = (1 + np.log(repeats)) * np.log(max(total, 20) / spread + 0.1)[term]
    weight /= np.sqrt(np.bincount(text, weight**2))[text]
    shared = (spread > 1)[term]
    text, weight, term = text[shared], (weight[shared] * _SCALE).astype(np.int64), term[shared]
    text, scaled, term = _heaviest_first(text, weight, term, total)
    keep = _ranks(text) < max(_LEAST_TERMS, _TERMS_IN_ALL // max(total, 1))
    return text[keep], term[keep], scaled[keep]


def _counts(texts: Sequence[bytes]) -> tuple[Ints, Ints, Ints]:
    """Return the texts that have each term in turn, how many those are, and how often each does."""
    uses = np.frombuffer(b"".join(texts), np.uint32).astype(np.int64)
    uses <<= 24
    uses |= np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) // 4 for text in texts])
    uses.sort()
    starts, repeats = _runs(uses)
    uses = uses[starts]
    return uses & (2**24 - 1), _runs(uses >> 24)[1], repeats


def _scores(text: Ints, term: Ints, weight: Ints, total: int) -> Iterator[tuple[Ints, ...]]:
    """Yield batches of the pairs that meet (`first * total + second`), scores and shared terms."""
    term, weight, text = _heaviest_first(term, weight, text, int(term.max()) + 1)
    starts, lengths = _runs(term)
    reach = total
    while reach > _LEAST_REACH and lengths @ np.minimum(lengths, 2 * reach + 1) > _PRODUCTS:
        reach = max(_LEAST_REACH, reach // 2)
    met = np.repeat(np.minimum(lengths, 2 * reach + 1), lengths)
    start, end = np.repeat(starts, lengths), np.repeat(starts + lengths, lengths)
    first = np.clip(np.arange(len(term)) - reach, start, end - met)
    batches = text // _BATCH
    for batch in np.unique(batches):
        own = np.flatnonzero(batches == batch)
        times = met[own]
        theirs = np.repeat(first[own] - (np.cumsum(times) - times), times)
        theirs += np.arange(len(theirs))
        products = np.repeat(weight[own], times) * weight[theirs] >> 16
        products |= (np.repeat(text[own] * total, times) + text[theirs]) << 16
        products.sort()
        starts, shared = _runs(products >> 16)
        pair, score = products[starts] >> 16, np.add.reduceat(products & _SCALE, starts)
        is_other = pair % (total + 1) != 0
        yield pair[is_other], score[is_other], shared[is_other]


def _heaviest_first(group: Ints, weight: Ints, item: Ints, groups: int) -> tuple[Ints, Ints, Ints]:
    """Sort by group, then by falling weight. One packed key is far faster than `lexsort`."""
    bits = 47 - groups.bit_length()
    packed = (group << 16 | _SCALE - weight) << bits | item
    packed.sort()
    return packed >> bits + 16, _SCALE - (packed >> bits & _SCALE), packed & (2**bits - 1)


def _runs(values: Ints) -> tuple[Ints, Ints]:
    """Return the start and the length of each run of equal values."""
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=len(values))


def _ranks(values: Ints) -> Ints:
    """Return each value's position in its run."""
    return np.arange(len(values)) - np.repeat(*_runs(values))
