"""Tell whether two short statements name the same piece of work in the same words."""

import re

from mkdocs_agent_memory.search.language import FILLERS
from mkdocs_agent_memory.search.words import UNSPACED, UNSPACED_RUN, pairs

Terms = frozenset[str]

_MAX_LENGTH = 300
_ASIDE = re.compile(r"\([^()]*\)?|20\d\d-\d\d-\d\d")
_PART_END = re.compile(r"[,:]\s|\s(?:[—–]|then)\s|[·→+=]")
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W{UNSPACED}]+(?:[.-][a-z0-9_]+)*")
_NUMBER = re.compile(r"\d+")
_IN_ANY_WORK = frozenset(("add", "commit", "push", "build", "main", "master", "new", "user", "now"))


def parts(text: str) -> tuple[Terms, ...]:
    """The terms of each part of a statement that has at least two. An identifier is one term."""
    pieces = _PART_END.split(_ASIDE.sub(" ", text[:_MAX_LENGTH]))
    return tuple(terms for terms in map(_terms, pieces) if len(terms) > 1)


def agreement(one: Terms, other: Terms) -> float:
    """From 0 to 1: the share of their terms that both have."""
    return 2 * len(one & other) / (len(one) + len(other))


def differ_in_numbers(one: str, other: str) -> bool:
    """As "migration 58" and "migration 62" do."""
    ours, theirs = (set(_NUMBER.findall(_ASIDE.sub(" ", text))) for text in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _terms(text: str) -> Terms:
    """A word's first letters stand for it, which does for a stem in most languages."""
    found = []
    for word in _WORD.findall(text.casefold()):
        if "가" <= word[0] <= "힣":
            found.append(word[:2] if len(word) > 1 else "")
        elif UNSPACED_RUN.match(word):
            found += pairs(word)[:-1]
        elif len(word) > 1 + word.isascii() and word not in FILLERS and word not in _IN_ANY_WORK:
            found.append(word.removesuffix("s").removesuffix("e")[:5] if word.isalpha() else word)
    return frozenset(found) - {""}
