"""Run every rule over a text and reconcile what they find."""

import re
import string
from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.text import MASKED
from mkdocs_agent_memory.privacy.masking import (
    commands,
    contexts,
    generated,
    labelled,
    lists,
    nearby,
    phrases,
    private_keys,
    tables,
    vendors,
)
from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.patterns import Patterns
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_PATTERNS = Patterns(*contexts.RULES, *commands.RULES, *phrases.RULES)
_RULES = [
    rules.find
    for rules in (private_keys, vendors, _PATTERNS, labelled, tables, lists, nearby, generated)
]
"""Each takes the text and its lower-case twin. Of two equal spans, the earlier names the hit."""

_RESCANS = 3
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Scanner:
    """Finds credentials. A pattern that is no regular expression raises `UserError`."""

    def __init__(self, patterns: Sequence[str] = (), allow: Sequence[str] = ()) -> None:
        self._patterns = [_compile(pattern, n) for n, pattern in enumerate(patterns, 1)]
        self._allowed_values = frozenset(allow)
        self._allowed_patterns: list[re.Pattern[str]] = []
        for entry in allow:
            with suppress(re.error):  # still allowed as a literal value
                self._allowed_patterns.append(re.compile(entry))

    def find(self, text: str) -> list[Hit]:
        """The hits in order, with overlapping ones joined."""
        hits = self._scan(text)
        # Masking shortens a line and can bring a label within reach of another value. Finding
        # those now means that masked text gives no new hit.
        for _ in range(_RESCANS):
            if not hits or not (more := self._rescan(text, hits)):
                break
            hits = _join([*hits, *more])
        return hits

    def _rescan(self, text: str, hits: list[Hit]) -> list[Hit]:
        pieces: list[str] = []
        mask_ends: list[int] = []
        shifts = [0]
        position = 0
        for start, end, _ in hits:
            pieces.append(text[position:start])
            position = end
            shifts.append(shifts[-1] + end - start - len(MASKED))
            mask_ends.append(end - shifts[-1])
        return [
            Hit(
                start + shifts[bisect(mask_ends, start)], end + shifts[bisect(mask_ends, end)], kind
            )
            for start, end, kind in self._scan(MASKED.join([*pieces, text[position:]]))
        ]

    def _scan(self, text: str) -> list[Hit]:
        lower = text.lower()
        if len(lower) != len(text):  # "İ" lowers to two characters, which would shift spans
            lower = text.translate(_ASCII_LOWER)
        hits = [hit for rule in _RULES for hit in rule(text, lower)]
        if "\\_" in text:
            hits += _behind_escapes(text, lower)
        if self._patterns:
            hits += self._custom_hits(text)
        if not hits:
            return hits
        joined = _join(hit for hit in hits if not self._is_allowed(text[hit.start : hit.end]))
        return [hit for hit in joined if not self._is_allowed(text[hit.start : hit.end])]

    def is_secret_field(self, key: str, value: str, outer: str = "") -> bool:
        """Whether a key, or the one above it, makes its whole value a secret. Else run `find`."""
        strength, setting = _field(key, outer)
        value = value.strip()
        return (
            strength is not None
            and is_secret(value, strength, setting)
            and not self._is_allowed(value)
        )

    def _custom_hits(self, text: str) -> Iterator[Hit]:
        for pattern in self._patterns:
            for match in pattern.finditer(text):
                start, end = match.span(1 if pattern.groups and match[1] is not None else 0)
                if start < end and not _touches_mask(text, start, end):
                    yield Hit(start, end, "custom pattern")

    def _is_allowed(self, value: str) -> bool:
        return value in self._allowed_values or any(
            pattern.fullmatch(value) for pattern in self._allowed_patterns
        )


@lru_cache(maxsize=1024)
def _field(key: str, outer: str) -> tuple[Strength | None, Setting]:
    if strength := labelled.strength_of(key):
        return strength, Setting.LITERAL
    return lists.strength_under(key, outer), Setting.RUNNING


def _behind_escapes(text: str, lower: str) -> Iterator[Hit]:
    """A Markdown formatter writes `ghp\\_…`, and the page would show the token whole."""
    gaps = [match.start() - n for n, match in enumerate(re.finditer(r"\\_", text))]
    for start, end, kind in vendors.find(text.replace("\\_", "_"), lower.replace("\\_", "_")):
        yield Hit(start + bisect_left(gaps, start), end + bisect_left(gaps, end), kind)


def _compile(pattern: str, number: int) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        # A pattern may be a literal secret, so the message gives its number instead.
        raise UserError(f"mask pattern {number} is not a regular expression: {error}") from None


def _touches_mask(text: str, start: int, end: int) -> bool:
    reach = len(MASKED) - 1
    return text.find(MASKED, max(0, start - reach), end + reach) >= 0


def _join(hits: Iterable[Hit]) -> list[Hit]:
    joined: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if joined and hit.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(hit.end, joined[-1].end))
        else:
            joined.append(hit)
    return joined
