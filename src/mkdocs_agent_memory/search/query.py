"""Find what each word of a query matches, or may have meant. `search-query.js` does the same."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_agent_memory.search.reader import Index, Term
from mkdocs_agent_memory.search.words import MAX_WORD, UNSPACED_RUN, pairs, split, whole

_SHORTEST = 4
_SHORTEST_FOR_TWO_EDITS = 8
_LOST_LETTERS, _ENOUGH_LETTERS = 3, 6
_MAX_CORRECTIONS = 4

_COMPLETION = 0.6
"""The weight of a longer word, where the typed one is a word too."""
_CORRECTION = 0.7
_PART = 0.5
"""The weight of each part of an identifier that is found whole."""
_MAX_WORDS = 48
_MAX_COMPLETIONS = 50


class Wanted(NamedTuple):
    """One word of a query."""

    word: str
    scores: dict[int, float]
    """For each row that has the word, or one that stands for it."""
    forms: list[str]
    """The words to highlight."""
    corrections: tuple[str, ...] = ()
    is_identifier: bool = False
    """Its parts are wanted too, so a page can have all of the query without it."""


def wanted_words(index: Index, query: str) -> list[Wanted]:
    """Return what each word matches. Fillers are left out, unless there is nothing else."""
    chunks = split(query)[:_MAX_WORDS]
    telling = [parts for parts in chunks if len(parts) > 1 or parts[0] not in index.fillers]
    found = {one.word: one for parts in telling or chunks for one in _of_chunk(index, parts)}
    return list(found.values())


def _corrections(index: Index, word: str) -> list[str]:
    """Return the words that take the fewest edits, else the word without its last letters."""
    if len(word) < _SHORTEST or not word.isalpha():
        return []
    for edits in (1, 2) if len(word) >= _SHORTEST_FOR_TWO_EDITS else (1,):
        lengths = [len(word) + more for more in (0, 1, -1, 2, -2)[: 2 * edits + 1]]
        others = (other for length in lengths for other in index.spellings(length))
        near = [o for o in others if _is_within(word, o, edits) and o not in index.fillers]
        if near:
            # Letters in the wrong order are the likeliest slip.
            near.sort(key=lambda other: sorted(other) != sorted(word))
            return near[:_MAX_CORRECTIONS]
    least = max(_SHORTEST, min(len(word) - _LOST_LETTERS, _ENOUGH_LETTERS))
    starts = (word[:length] for length in range(len(word) - 1, least - 1, -1))
    return [start for start in starts if index.term(start)][:1]


def _is_within(one: str, two: str, edits: int) -> bool:
    """Tell whether so many letters added, dropped, changed or swapped make one word the other."""
    if one == two or not edits or abs(len(one) - len(two)) > edits:
        return one == two
    while one[:1] == two[:1]:
        one, two = one[1:], two[1:]
    return (
        _is_within(one[1:], two[1:], edits - 1)
        or _is_within(one[1:], two, edits - 1)
        or _is_within(one, two[1:], edits - 1)
        or (one[:2] == two[1::-1] and _is_within(one[2:], two[2:], edits - 1))
    )


def _of_chunk(index: Index, parts: list[str]) -> list[Wanted]:
    if UNSPACED_RUN.match(parts[0]):
        return _of_run(index, parts[0])
    if len(parts) == 1:
        return [_loosely(index, whole(parts))]
    telling = [part[:MAX_WORD] for part in _telling(index, parts)]
    identifier = whole(parts)
    if not index.term(identifier):
        return [_loosely(index, part) for part in telling]
    # A page with `github` has both parts of `GitHub`.
    of_parts = (_exactly(index, {identifier: _PART / len(telling), one: _PART}) for one in telling)
    return [_exactly(index, {identifier: 1})._replace(is_identifier=True), *of_parts]


def _of_run(index: Index, run: str) -> list[Wanted]:
    """Match an unspaced run by its pairs of characters, without a Korean particle at the end."""
    if len(run) > 2 or not index.term(run):
        shortest = 2 if len(run) > 2 else 1
        run = min((b for b in _bases(index, run) if len(b) >= shortest), key=len, default=run)
    if len(run) == 1:
        return [_loosely(index, run)._replace(forms=[run])]
    return [_exactly(index, {pair: 1}) for pair in _telling(index, pairs(run)[:-1])]


def _telling(index: Index, words: list[str]) -> list[str]:
    return ([word for word in words if word not in index.fillers] or words)[:_MAX_WORDS]


def _exactly(index: Index, weights: dict[str, float]) -> Wanted:
    """Match the last of the words, for which the others may stand."""
    terms = [(term, weight) for word, weight in weights.items() if (term := index.term(word))]
    return _best_of(list(weights)[-1], terms)


def _loosely(index: Index, word: str) -> Wanted:
    """Match a word in any form, and the words that start with it. Failing both, correct it."""
    bases = (base for base in _bases(index, word) if len(base) > 2)
    term = next(filter(None, map(index.term, (word, *bases))), None)
    is_complete = term and len(word) < 3 and not UNSPACED_RUN.match(word)
    longer = [] if is_complete else index.completions(word)
    longer = sorted(longer, key=lambda other: -len(other.packed))[:_MAX_COMPLETIONS]
    if term:
        return _best_of(word, [(term, 1), *_no_higher(term, longer, _COMPLETION)])
    if longer:
        return _best_of(word, _no_higher(longer[0], longer, 1))
    others = _corrections(index, word)
    terms = [term for other in others if (term := index.term(other))]
    found = _best_of(word, _no_higher(terms[0], terms, _CORRECTION) if terms else [])
    return found._replace(corrections=tuple(others))


def _bases(index: Index, word: str) -> Iterator[str]:
    return (word[: -len(ending)] for ending in index.endings if word.endswith(ending))


def _no_higher(likeliest: Term, terms: list[Term], weight: float) -> list[tuple[Term, float]]:
    """Cap each term at the likeliest one's score. A rare word scores high, but is no likelier."""
    top = likeliest.top()
    return [(term, weight * min(1, top / term.top())) for term in terms]


def _best_of(word: str, terms: Iterable[tuple[Term, float]]) -> Wanted:
    wanted = Wanted(word, {}, [])
    for term, weight in terms:
        wanted.forms.extend(term.forms)
        for row, score in term.scores().items():
            wanted.scores[row] = max(wanted.scores.get(row, 0), score * weight)
    return wanted
