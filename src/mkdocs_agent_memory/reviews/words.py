"""Mask a model's or a person's own words, and withhold those that rest on unpublished text.

A model reads a whole project, so what it says of one file may come from any other. If that file is
withheld later, a team's site sees only that it is gone. Its rare words are gone with it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

from msgspec.structs import replace

from mkdocs_agent_memory.core.messages import cut_short, visible
from mkdocs_agent_memory.core.text import WITHHELD
from mkdocs_agent_memory.core.view import Address
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.traces import Traces
from mkdocs_agent_memory.reviews.records import MAX_WORDS, ModelWritten, Record

R = TypeVar("R", bound=Record)

_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W_\u3040-\u9fff]{3,}")
_MAX_FILES = 5
"""A word is rare if no more of its project's files have it."""
_MAX_MASKED = 20_000
"""Characters of a field that are masked before it is cut, so that no cut splits a secret."""
_SIGNATURES = ("by", "agent")


class Masker(NamedTuple):
    """Masks what was said of one file. It is a value, so that it can be in a cache's key."""

    cleaner: Cleaner
    traces: Traces
    about: Address
    repeats_hidden: Callable[[str, str], bool] | None
    """Takes words and a project. It is None in the local view, which hides nothing."""

    def words(self, words: str, field: str) -> str:
        """Mask and bound one field. Words that repeat hidden text are withheld."""
        words = self.cleaner.repeats.string(self.cleaner.string(words[:_MAX_MASKED]))
        words = self.traces.string(words, self.about)
        if self.repeats_hidden and self.repeats_hidden(words, self.about.project):
            return WITHHELD
        lines = words.strip().splitlines() if field == "edit" else [" ".join(words.split())]
        return cut_short("\n".join(map(visible, lines)), MAX_WORDS[field])

    def record(self, record: R, lost: frozenset[str]) -> R:
        """Mask each field of a record. `lost` are its rare words that no published file has now."""

        def safe(text: str, field: str) -> str:
            is_lost = field not in _SIGNATURES and _rests_on(text, lost)
            return WITHHELD if is_lost else self.words(text, field)

        fields: dict[str, object] = {}
        for field, said in _worded_fields(record):
            is_one = isinstance(said, str)
            fields[field] = safe(said, field) if is_one else tuple(safe(x, field) for x in said)
        record = replace(record, **fields)
        if rare := noted_rare(record):  # a word that was just withheld must not stay behind here
            record = replace(record, rare=" ".join(sorted(_own_words(record).intersection(rare))))
        return record


def words_in(text: str) -> frozenset[str]:
    return frozenset(map(str.casefold, _WORD.findall(normalize("NFC", text))))


def rare_words(record: Record, files_with: Counter[str]) -> str:
    return " ".join(sorted(w for w in _own_words(record) if 0 < files_with[w] <= _MAX_FILES))


def noted_rare(record: Record) -> list[str]:
    """List the words of a record that were rare when it was written."""
    return record.rare.split() if isinstance(record, ModelWritten) else []


def _rests_on(text: str, lost: frozenset[str]) -> bool:
    """Tell whether a text has two of the lost words, or one that is a name or a number."""
    found = {word for word in _WORD.findall(text) if word.casefold() in lost} if lost else set()
    return len(found) > 1 or any(word != word.lower() or not word.isalpha() for word in found)


def _own_words(record: Record) -> frozenset[str]:
    """Collect the words that a model or a person chose for a record."""
    texts: list[str] = []
    for field, said in _worded_fields(record):
        if field not in _SIGNATURES:
            texts += [said] if isinstance(said, str) else said
    return words_in(" ".join(texts))


def _worded_fields(record: Record) -> Iterator[tuple[str, Any]]:
    """Yield the name of each field with someone's own words, and its text or texts."""
    return ((field, getattr(record, field)) for field in MAX_WORDS if hasattr(record, field))
