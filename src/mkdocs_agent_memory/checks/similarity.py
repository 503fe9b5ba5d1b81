"""Find near-copies without comparing all pairs.

A text is the set of its runs of eight bytes, which needs no word breaks and so suits any script.
MinHash bands put similar sets into the same buckets. A text is then compared with the first
text of a few of its buckets, so the work is linear however many texts are alike.
"""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mkdocs_agent_memory.checks.difference import POLARITY
from mkdocs_agent_memory.model.cache import NO_CACHE, Cache

Hashes = NDArray[np.uint64]

MIN_SHARED = 0.6
"""Of the runs that either text has, the share that both have."""

_RUN = 8
_MIN_BYTES = 12
_SHORT = 400
_BANDS, _ROWS = 32, 4
_BOUNDS = np.arange(_BANDS * _ROWS, dtype=np.uint64) << np.uint64(57)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_MIN_ESTIMATE = 0.42 * _BANDS * _ROWS
"""Four standard errors below `MIN_SHARED`."""
_MAX_TRIES = 3
# Numbers are left out, and so are negations, so that texts which conflict look the same.
_IGNORED = (string.digits + string.punctuation + string.whitespace).encode()
_POLARITY = re.compile(POLARITY)


def near_copies(
    texts: Sequence[str], scopes: Sequence[Sequence[str]], cache: Cache = NO_CACHE
) -> Iterator[tuple[int, int]]:
    """The position of each text that is like an earlier one, and of that one.

    Each scope gives every text a label. The match is from the first scope in which an earlier
    text with the same label is alike, else from all texts.
    """
    signed = [
        (at, found) for at, text in enumerate(texts) if (found := cache.call(_signature, text))
    ]
    if len(signed) < 2:
        return
    positions = [at for at, _ in signed]
    signatures = np.frombuffer(b"".join(found for _, found in signed), np.uint64)
    signatures = signatures.reshape(len(signed), _ROWS, _BANDS)
    bands = np.zeros((len(signed), _BANDS), np.uint64) + _BOUNDS[:_BANDS]
    for row in range(_ROWS):
        bands = (bands ^ signatures[:, row]) * _MIX

    # Most texts share no bucket, and the narrower scopes need not look at those.
    anywhere = _firsts(bands)
    later = anywhere != np.arange(len(signed))[:, None]
    rows = np.union1d(np.flatnonzero(later.any(axis=1)), anywhere[later])
    runs = lru_cache(None)(_runs)

    def is_alike(row: int, other: int) -> bool:
        one, two = texts[positions[row]], texts[positions[other]]
        return one == two or (
            int(np.count_nonzero(signatures[row] == signatures[other])) >= _MIN_ESTIMATE
            and _shared(runs(one), runs(two)) >= MIN_SHARED
        )

    firsts = []
    for labels in scopes if len(rows) else ():
        numbers = np.unique([labels[positions[row]] for row in rows], return_inverse=True)[1]
        firsts.append(rows[_firsts(bands[rows] + numbers.astype(np.uint64)[:, None])])
    firsts.append(anywhere[rows])
    for number, row in enumerate(rows.tolist()):
        candidates = (
            other
            for scope in firsts
            for other, _ in Counter(o for o in scope[number].tolist() if o < row).most_common(
                _MAX_TRIES
            )
        )
        if (match := next((o for o in candidates if is_alike(row, o)), None)) is not None:
            yield positions[row], positions[match]


def _firsts(bands: Hashes) -> NDArray[np.intp]:
    """For each row and band, the first row that has the same value."""
    _, first, inverse = np.unique(bands.ravel(), return_index=True, return_inverse=True)
    return (first // _BANDS)[inverse].reshape(bands.shape)


def _runs(text: str) -> Hashes:
    """Hashed and sorted, with repeats. Empty for a text too short to say anything."""
    text = text.lower()
    if len(text) < _SHORT:  # in a longer text, one word makes no difference
        text = _POLARITY.sub("", text)
    data = text.encode(errors="replace").translate(None, _IGNORED)
    if len(data) < _MIN_BYTES:
        return np.empty(0, np.uint64)
    hashes: Hashes = np.ndarray(len(data) - _RUN + 1, "<u8", data, strides=(1,)) * _MIX
    hashes.sort()
    return hashes


def _signature(text: str) -> bytes:
    """The least hash at or after each bound: MinHash from one permutation."""
    runs = _runs(text)
    return runs.take(runs.searchsorted(_BOUNDS), mode="wrap").tobytes() if len(runs) else b""


def _shared(one: Hashes, two: Hashes) -> float:
    one, two = (runs[np.append(True, runs[1:] != runs[:-1])] for runs in (one, two))
    both = int(np.count_nonzero(two.take(two.searchsorted(one), mode="clip") == one))
    return both / (len(one) + len(two) - both)
