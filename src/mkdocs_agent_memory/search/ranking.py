"""Rank a query's hits and quote them. `search-ranking.js` and `search-excerpt.js` do the same."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mkdocs_agent_memory.search.layout import Facets, Shown
from mkdocs_agent_memory.search.query import Wanted, wanted_words
from mkdocs_agent_memory.search.reader import Index
from mkdocs_agent_memory.search.words import EXACT, UNSPACED, in_order, name_key, split, words

_EXCERPT_LENGTH = 190
_EXCERPT_LEAD = 45
"""Characters of an excerpt before its first match."""

_PIECE = re.compile(rf"(?=([{UNSPACED}]{{1,2}})).|([^\s{UNSPACED}]{{1,100}})")
_BARE_BLOCK_END = re.compile(r"(?<=[^\s.:;,!?。！？])\n(?=.)")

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


class SearchHit(NamedTuple):
    page: Shown
    facets: Facets
    excerpt: str

    def as_json(self) -> dict[str, object]:
        """Return its fields, with `status` and `superseded_by` only if it no longer holds."""
        page = self.page
        fields: dict[str, object] = {
            "project": self.facets.project,
            "file": page.file,
            "title": page.title,
            "url": page.url,
            "excerpt": self.excerpt,
            "summary": page.summary or None,
            "topic": self.facets.topic,
            "author": self.facets.author,
            "date": page.day,
            "verdict": page.verdict,
            "findings": list(page.findings),
        }
        if page.status:
            fields["status"] = page.status
            fields["superseded_by"] = page.successor and page.successor.file
        return fields


class Results(NamedTuple):
    hits: list[SearchHit]
    total: int
    corrected: dict[str, str]


def rank(index: Index, query: str, passes: Callable[[Facets], bool]) -> Ranking:
    """Return the strong hits that pass a filter. Where none does, the best of the weak ones."""
    wanted = wanted_words(index, query)
    scores, complete = _scores(wanted)
    term = index.term(name_key(query)) if wanted else None
    named = term.scores() if term else {}
    for exact in filter(None, (one.exact for one in wanted)):  # `C#` does not name the page `C++`
        named = {row: weight for row, weight in named.items() if row in exact}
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


def search(
    index: Index,
    query: str,
    projects: set[str],
    kind: str | None,
    limit: int,
    topic: str | None = None,
) -> Results:
    """Return the best hits in some projects, of one type and one topic if those are given."""

    def passes(row: Facets) -> bool:
        is_on_topic = not topic or (row.topic or "").casefold() == topic.casefold()
        return row.project in projects and is_on_topic and (not kind or row.type == kind.lower())

    rows, wanted, corrected = rank(index, query, passes)
    pages = [(index.page(row), index.rows[row]) for row in rows[:limit]]
    hits = [SearchHit(page, facets, _excerpt(page, wanted)) for page, facets in pages]
    return Results(hits, len(rows), corrected)


def _excerpt(page: Shown, wanted: Sequence[Wanted]) -> str:
    """Return the stretch with the most of the query's words, the description if it has as many."""
    numbers = {form: number for number, one in enumerate(wanted) for form in one.forms}
    # A term as it was typed counts as one word more than its parts.
    numbers |= {form: ~number for form, number in numbers.items() if form.startswith(EXACT)}
    texts = [text for text in (page.description, page.text, page.index_line) if text.strip()]
    found = [(text, *_best_stretch(text, numbers)) for text in texts]
    text, _, first = max(found, key=lambda one: one[1], default=("", 0, 0))
    start = max(0, min(first - _EXCERPT_LEAD, len(text) - _EXCERPT_LENGTH))
    if start and (space := re.search(r"\s", text[start:first])):
        start += space.end()
    end = start + _EXCERPT_LENGTH
    if end < len(text) and (space := re.search(r"\s\S{0,20}\Z", text[start:end])):
        end = start + space.start()
    shown = " ".join(_BARE_BLOCK_END.sub(" · ", text[start:end]).split())
    return "… " * (start > 0) + shown + " …" * bool(text[end:].strip())


def _best_stretch(text: str, numbers: dict[str, int]) -> tuple[int, int]:
    """Find the stretch with most of the query's words. Return how many, and where the first is."""
    matches = [
        (piece.start(), numbers[word])
        for piece in _PIECE.finditer(text)
        for word in words(piece[1] or piece[2]).split() + list((piece[1] or "")[:1])
        if word in numbers
    ]
    best = 0, 0
    for at, (start, _) in enumerate(matches):
        end = bisect_left(matches, (start + _EXCERPT_LENGTH - _EXCERPT_LEAD,))
        if (count := len({number for _, number in matches[at:end]})) > best[0]:
            best = count, start
    return best


def _scores(wanted: list[Wanted]) -> tuple[dict[int, float], set[int]]:
    """Return each row's score, and the rows that have every word that any row has."""
    sums: dict[int, float] = defaultdict(float)
    for one in wanted:
        for row, score in one.scores.items():
            sums[row] += score
    counted = [one for one in wanted if one.scores and not one.is_identifier]
    counts = Counter(row for one in counted for row in one.scores)
    typed = Counter(row for one in counted for row in one.exact or one.scores)  # not bare letters
    step = _FOR_MORE_WORDS / max(len(counted), 1) ** 2
    scores = {r: sum_ * (1 - _FOR_MORE_WORDS + step * typed[r] ** 2) for r, sum_ in sums.items()}
    return scores, {row for row, count in counts.items() if count == len(counted)}


def _with_phrase(index: Index, phrase: str) -> list[int]:
    """List the rows with a phrase. The index has no positions, so candidate pages are read."""
    rows = set(range(len(index.rows)))
    for one in wanted_words(index, phrase):
        if not one.is_identifier:
            rows &= set() if one.corrections else one.exact or one.scores.keys()
    wanted = in_order(phrase)
    return [row for row in rows if any(wanted in in_order(t) for t in index.page(row).texts())]


def _corrected(index: Index, wanted: list[Wanted], rows: list[int]) -> dict[str, str]:
    """Choose for each corrected word the correction that the best hit has."""
    found = {}
    for one in wanted:
        row = next((row for row in rows if row in one.scores), None)
        for other in reversed(one.corrections):
            if (term := index.term(other)) and row in term.scores():
                found[one.word] = other
    return found
