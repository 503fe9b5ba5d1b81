"""Run every rule over a text and reconcile what they find."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.masking import accounts, formats, labelled, suspects, syntax
from mkdocs_agent_memory.masking.labels import Strength, find_labels, strength_of
from mkdocs_agent_memory.masking.spans import Hit, find_runs, unaccented
from mkdocs_agent_memory.masking.values import Setting, is_secret

_RESCANS = 3
_REACH = 700
_NOT_THE_VALUE = re.compile(r"(?i)user|login|name|host|url|mail|\bid\b|_id|algorithm|hash")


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
        """Find the hits, in order and with overlapping ones joined."""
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
        for start, end, *_ in hits:
            pieces.append(text[position:start])
            position = end
            shifts.append(shifts[-1] + end - start - len(MASKED))
            mask_ends.append(end - shifts[-1])
        masked = MASKED.join([*pieces, text[position:]])
        # Only the paragraphs near the masks can have changed their meaning.
        first = max(0, masked.rfind("\n\n", 0, max(0, hits[0].start - _REACH)))
        last = masked.find("\n\n", mask_ends[-1] + _REACH)

        def unmasked(at: int) -> int:
            return first + at + shifts[bisect(mask_ends, first + at)]

        found = self._scan(masked[first : last + 2 if last > 0 else None])
        return [hit._replace(start=unmasked(hit.start), end=unmasked(hit.end)) for hit in found]

    def _scan(self, text: str) -> list[Hit]:
        lower = text.replace("İ", "I").lower()  # it would lower to two characters, and shift spans
        plain = unaccented(text)
        labels, runs = find_labels(text, lower), find_runs(plain)
        # Of two equal spans, the earlier names the hit.
        hits = [
            *formats.private_keys(text),
            *formats.vendor_tokens(text, runs),
            *syntax.find(text, lower),
            *labelled.find(text, lower, labels),
            *accounts.find(text),
        ]
        # A rule that knows the context also knows better where the value ends.
        hits += _outside(_join(hits), suspects.find(plain, runs, labels))
        hits += self._custom_hits(text)
        if not hits:
            return hits
        joined = _join(hit for hit in hits if not self.is_allowed(text[hit.start : hit.end]))
        return [hit for hit in joined if not self.is_allowed(text[hit.start : hit.end])]

    def is_secret_field(self, key: str, value: str, outer: str = "") -> bool:
        """Tell whether a key or its parent makes the whole value a secret. If not, run `find`."""
        strength, setting = _field(key, outer)
        value = value.strip()
        return (
            strength is not None
            and is_secret(value, strength, setting)
            and not self.is_allowed(value)
        )

    def _custom_hits(self, text: str) -> Iterator[Hit]:
        for pattern in self._patterns:
            for match in pattern.finditer(text):
                start, end = match.span(1 if pattern.groups and match[1] is not None else 0)
                if start < end and not _touches_mask(text, start, end):
                    yield Hit(start, end, "custom pattern")

    def is_allowed(self, value: str) -> bool:
        return value in self._allowed_values or any(
            pattern.fullmatch(value) for pattern in self._allowed_patterns
        )


@lru_cache(maxsize=1024)
def _field(key: str, outer: str) -> tuple[Strength | None, Setting]:
    if strength := strength_of(key):
        is_plural = key.lower().endswith("s") and not key.lower().endswith("pass")
        return strength, Setting.RUNNING if is_plural else Setting.LITERAL
    return None if _NOT_THE_VALUE.search(key) else strength_of(outer), Setting.RUNNING


def _outside(known: list[Hit], others: Iterable[Hit]) -> Iterator[Hit]:
    for hit in others:
        at = bisect(known, (hit.end,))
        if not at or known[at - 1].end <= hit.start:
            yield hit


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
    """Join overlapping hits into one, which is named by the first certain one if there is any."""
    joined: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if joined and hit.start < (last := joined[-1]).end:
            named = hit if hit.certain > last.certain else last
            joined[-1] = named._replace(start=last.start, end=max(hit.end, last.end))
        else:
            joined.append(hit)
    return joined
