"""Tell when a model's words rest on text that is no longer published.

A model reads a whole project, so what it says of one file may come from any other. If that file is
withheld later, a team's site sees only that it is gone. Its rare words are gone with it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from unicodedata import normalize

from mkdocs_agent_memory.reviews.records import MAX_WORDS, Record

_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W_\u3040-\u9fff]{3,}")
_MAX_FILES = 5
"""A word is rare if no more of its project's files have it."""


def words_in(text: str) -> frozenset[str]:
    return frozenset(map(str.casefold, _WORD.findall(normalize("NFC", text))))


def own_words(record: Record) -> frozenset[str]:
    """Collect the words that a model or a person chose for a record."""
    return frozenset(chain.from_iterable(map(words_in, _own_texts(record))))


def rare_words(record: Record, files_with: Counter[str]) -> str:
    return " ".join(sorted(w for w in own_words(record) if 0 < files_with[w] <= _MAX_FILES))


def rests_on(text: str, lost: frozenset[str]) -> bool:
    """Tell whether a text has two of the lost words, or one that is a name or a number."""
    found = {word for word in _WORD.findall(text) if word.casefold() in lost} if lost else set()
    return len(found) > 1 or any(word != word.lower() or not word.isalpha() for word in found)


def _own_texts(record: Record) -> Iterator[str]:
    for field in MAX_WORDS.keys() - {"by", "agent"} & set(record.__struct_fields__):
        value = getattr(record, field)
        yield from [value] if isinstance(value, str) else value
