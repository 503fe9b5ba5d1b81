"""Rules that are one regular expression each, run only where a cheap look says they may match."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_MAX_KNOWN_WORDS = 200_000
_compiled = cache(re.compile)


class Rule(NamedTuple):
    kind: str
    trigger: str
    """Lower-case text. The pattern is run on the lines that hold it."""
    pattern: str
    """The last group that matched is the value. It is compiled when first needed."""
    strength: Strength = Strength.PASSWORD
    setting: Setting = Setting.LITERAL
    any_line: bool = False
    """Whether the trigger may be on another line than the match."""


class _Cues(dict[str, tuple[str, ...]]):
    """For each word, the triggers that it may be part of. Most words recur, and have none."""

    def __init__(self, triggers: Iterable[str]) -> None:
        self._pieces = [(max(trigger.split(), key=len), trigger) for trigger in triggers]

    def __missing__(self, word: str) -> tuple[str, ...]:
        if len(self) > _MAX_KNOWN_WORDS:
            self.clear()
        self[word] = found = tuple([trigger for piece, trigger in self._pieces if piece in word])
        return found


class Patterns:
    def __init__(self, *rules: Rule) -> None:
        self._by_trigger: dict[str, list[Rule]] = {}
        for rule in rules:
            self._by_trigger.setdefault(rule.trigger, []).append(rule)
        self._cues = _Cues(self._by_trigger)

    def find(self, text: str, lower: str) -> Iterator[Hit]:
        cued = filter(None, map(self._cues.__getitem__, lower.split()))
        for trigger in sorted(set(chain.from_iterable(cued))):
            lines = list(_lines_with(trigger, lower))
            for rule in self._by_trigger[trigger] if lines else ():
                for span in [(0, len(text))] if rule.any_line else lines:
                    for match in _compiled(rule.pattern).finditer(text, *span):
                        group = match.lastindex or 0
                        if is_secret(match[group], rule.strength, rule.setting):
                            yield Hit(*match.span(group), rule.kind)


def _lines_with(trigger: str, lower: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (at := lower.find(trigger, end)) >= 0:
        end = lower.find("\n", at) + 1 or len(lower)
        yield lower.rfind("\n", 0, at) + 1, end
