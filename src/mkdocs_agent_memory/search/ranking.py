"""A query to its hits. `site/assets/search-ranking.js` does the same in the browser."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from mkdocs_agent_memory.search.query import Wanted, wanted_words
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.search.record import Facets
from mkdocs_agent_memory.search.words import in_order, name_key, split

_FOR_MORE_WORDS = 0.5
"""The part of a score that depends on how many of the query's words a page has."""
_TAIL = 0.35
"""A hit is weak if it lacks a word, and has less than this part of the best score."""

_PHRASE = re.compile('["“„]([^"“”„]+)["”“]')


class Ranking(NamedTuple):
    rows: list[int]
    """Best first."""
    wanted: list[Wanted]
    corrected: dict[str, str]
    """For each word that is not in the index, the one that was found instead."""


def rank(index: Index, query: str, passes: Callable[[Facets], bool]) -> Ranking:
    """Return the strong hits that pass a filter. Where none does, the best of the weak ones."""
    wanted = wanted_words(index, query)
    scores, complete = _scores(wanted)
    term = index.term(name_key(query)) if wanted else None
    named = term.scores() if term else {}
    scores = dict.fromkeys(named, 0.0) | scores
    for phrase in filter(split, _PHRASE.findall(query)):
        scores = {row: scores[row] for row in _with_phrase(index, phrase) if row in scores}
        complete = set(scores)
    rows = sorted(scores, key=lambda row: (-named.get(row, 0), -scores[row], row))

    def strong(rows: list[int]) -> list[int]:
        least = _TAIL * max((scores[row] for row in rows), default=0)
        return [row for row in rows if scores[row] >= least or row in complete or row in named]

    def passing(rows: list[int]) -> list[int]:
        return [row for row in rows if passes(index.rows[row])]

    rows = passing(strong(rows)) or strong(passing(rows))
    return Ranking(rows, wanted, _corrected(index, wanted, rows))


def _scores(wanted: list[Wanted]) -> tuple[dict[int, float], set[int]]:
    """Each row's score, and the rows that have every word that any row has."""
    sums: dict[int, float] = defaultdict(float)
    for one in wanted:
        for row, score in one.scores.items():
            sums[row] += score
    counted = [one.scores for one in wanted if one.scores and not one.is_identifier]
    counts = Counter(row for scores in counted for row in scores)
    step = _FOR_MORE_WORDS / max(len(counted), 1) ** 2
    scores = {r: sum_ * (1 - _FOR_MORE_WORDS + step * counts[r] ** 2) for r, sum_ in sums.items()}
    return scores, {row for row, count in counts.items() if count == len(counted)}


def _with_phrase(index: Index, phrase: str) -> list[int]:
    """The index has no positions, so the pages that have all the words are read."""
    rows = set(range(len(index.rows)))
    for one in wanted_words(index, phrase):
        if not one.is_identifier:
            rows &= set() if one.corrections else one.scores.keys()
    wanted = in_order(phrase)
    return [row for row in rows if any(wanted in in_order(t) for t in index.page(row).texts())]


def _corrected(index: Index, wanted: list[Wanted], rows: list[int]) -> dict[str, str]:
    """Of a word's corrections, the one that the best hit has."""
    found = {}
    for one in wanted:
        row = next((row for row in rows if row in one.scores), None)
        for other in reversed(one.corrections):
            if (term := index.term(other)) and row in term.scores():
                found[one.word] = other
    return found
