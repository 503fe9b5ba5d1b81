"""What a word that is not in the index may have meant. `search-query.js` does the same."""

from mkdocs_agent_memory.search.reader import Index

_SHORTEST = 4
_SHORTEST_FOR_TWO_EDITS = 8
_LOST_LETTERS, _ENOUGH_LETTERS = 3, 6
_MAX_CORRECTIONS = 4


def corrections(index: Index, word: str) -> list[str]:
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
    """Whether so many letters added, dropped, changed or swapped make one word the other."""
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
