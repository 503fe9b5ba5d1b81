"""The passage of a page that matched. `site/assets/search-excerpt.js` does the same."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from mkdocs_agent_memory.search.query import Wanted
from mkdocs_agent_memory.search.record import Shown
from mkdocs_agent_memory.search.words import UNSPACED, words

_LENGTH = 190
_LEAD = 45

_PIECE = re.compile(rf"(?=([{UNSPACED}]{{1,2}})).|([^\s{UNSPACED}]{{1,100}})")
_BARE_BLOCK_END = re.compile(r"(?<=[^\s.:;,!?。！？])\n(?=.)")


def excerpt(page: Shown, wanted: Sequence[Wanted]) -> str:
    """Return the stretch with the most of the query's words, the description if it has as many."""
    numbers = {form: number for number, one in enumerate(wanted) for form in one.forms}
    texts = [text for text in (page.description, page.text, page.index_line) if text.strip()]
    found = [(text, *_best_stretch(text, numbers)) for text in texts]
    text, _, first = max(found, key=lambda one: one[1], default=("", 0, 0))
    start = max(0, min(first - _LEAD, len(text) - _LENGTH))
    if start and (space := re.search(r"\s", text[start:first])):
        start += space.end()
    end = start + _LENGTH
    if end < len(text) and (space := re.search(r"\s\S{0,20}\Z", text[start:end])):
        end = start + space.start()
    shown = " ".join(_BARE_BLOCK_END.sub(" · ", text[start:end]).split())
    return "… " * (start > 0) + shown + " …" * bool(text[end:].strip())


def _best_stretch(text: str, numbers: dict[str, int]) -> tuple[int, int]:
    """How many of the query's words it has, and where its first match is."""
    matches = [
        (piece.start(), numbers[word])
        for piece in _PIECE.finditer(text)
        for word in words(piece[1] or piece[2]).split() + list((piece[1] or "")[:1])
        if word in numbers
    ]
    best = 0, 0
    for at, (start, _) in enumerate(matches):
        end = bisect_left(matches, (start + _LENGTH - _LEAD,))
        if (count := len({number for _, number in matches[at:end]})) > best[0]:
            best = count, start
    return best
