"""Find what each word of a query matches, or may have meant. `search-query.js` does the same."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_agent_memory.search.reader import Index, Term
from mkdocs_agent_memory.search.words import (
    MAX_WORD,
    UNSPACED_RUN,
    exact_words,
    pairs,
    pieces,
    split,
    whole,
    without_v,
)

_SHORTEST = 4
_SHORTEST_FOR_TWO_EDITS = 8
_LOST_LETTERS, _ENOUGH_LETTERS = 3, 6
_MAX_CORRECTIONS = 4

_COMPLETION = 0.6
"""The weight of a longer word, where the typed one is a word too."""
_CORRECTION = 0.7
_PART = 0.5
"""The weight of each part of an identifier that is found whole."""
_INEXACT = 0.9
"""The most that a page gets for a term's bare letters, as a part of the least for the term."""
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
    exact: frozenset[int] = frozenset()
    """The rows that have it with the signs or accents that were typed, if any were."""


def wanted_words(index: Index, query: str) -> list[Wanted]:
    """Return what each word matches. Fillers are left out, unless there is nothing else."""
    found: list[Wanted] = []
    for piece in pieces(query)[:_MAX_WORDS]:
        chunks = split(piece)[:_MAX_WORDS]
        if (exact := _as_typed(index, piece)).scores:
            found.append(_exact_first(index, exact, _of_chunks(index, chunks)))
        else:
            found += _of_chunks(
                index, [c for c in chunks if len(c) > 1 or c[0] not in index.fillers]
            )
    found = found or _of_chunks(index, split(query)[:_MAX_WORDS])
    return list({one.word: one for one in found}.values())


def _as_typed(index: Index, piece: str) -> Wanted:
    """Match the rows that have all of a piece's exact words. `2.14` stands for `2.14.3` too."""
    found = []
    for word in exact_words(piece)[:_MAX_WORDS]:
        term, longer = index.term(word), index.completions(f"{word}.")[:_MAX_COMPLETIONS]
        found.append(_with_longer(word, term, longer))
    return _all_of(found)


def _exact_first(index: Index, exact: Wanted, loose: list[Wanted]) -> Wanted:
    """Join a term and its parts into one word, with the rows that have only the parts last."""
    parts = _all_of([one for one in loose if not one.is_identifier]).scores
    scores = {row: max(score, parts.get(row, 0)) for row, score in exact.scores.items()}
    scale = min(1, _INEXACT * min(scores.values()) / max(parts.values(), default=1))
    scores = {row: score * scale for row, score in parts.items()} | scores
    forms = [form for one in loose for form in one.forms if form not in index.fillers]
    return exact._replace(
        scores=scores, forms=[*exact.forms, *forms], exact=frozenset(exact.scores)
    )


def _all_of(wanted: list[Wanted]) -> Wanted:
    """Match the rows that have every one of the words, by the sum of their scores."""
    rows = [row for one in wanted[:1] for row in one.scores if all(row in w.scores for w in wanted)]
    return Wanted(
        " ".join(one.word for one in wanted),
        {row: sum(one.scores[row] for one in wanted) for row in rows},
        [form for one in wanted for form in one.forms],
    )


def _of_chunks(index: Index, chunks: list[list[str]]) -> list[Wanted]:
    return [one for parts in chunks for one in _of_chunk(index, parts)]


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
    term = next(filter(None, map(index.term, (word, *bases, without_v(word)))), None)
    is_complete = term and len(word) < 3 and not UNSPACED_RUN.match(word)
    longer = [] if is_complete else index.completions(word)
    longer = sorted(longer, key=lambda other: -len(other.packed))[:_MAX_COMPLETIONS]
    if term or longer:
        return _with_longer(word, term, longer)
    others = _corrections(index, word)
    terms = [term for other in others if (term := index.term(other))]
    found = _best_of(word, _no_higher(terms[0], terms, _CORRECTION) if terms else [])
    return found._replace(corrections=tuple(others))


def _with_longer(word: str, term: Term | None, longer: list[Term]) -> Wanted:
    """Match a word's term, if it has one, and those that start with the word."""
    if term:
        return _best_of(word, [(term, 1), *_no_higher(term, longer, _COMPLETION)])
    return _best_of(word, _no_higher(longer[0], longer, 1) if longer else [])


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
