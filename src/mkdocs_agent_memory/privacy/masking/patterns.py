"""Rules that are one regular expression each, run only where a cheap look says they may match."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_compiled = cache(re.compile)


class Cue(NamedTuple):
    kind: str
    trigger: str
    """Lower-case text. The pattern is run on the lines that hold it."""
    pattern: str
    """The last group that matched is the value. It is compiled when first needed."""
    strength: Strength = Strength.PASSWORD
    setting: Setting = Setting.LITERAL
    any_line: bool = False
    """Whether the trigger may be on another line than the match."""


class Patterns:
    def __init__(self, *rules: Cue) -> None:
        self._by_trigger: dict[str, list[Cue]] = {}
        for rule in rules:
            self._by_trigger.setdefault(rule.trigger, []).append(rule)

    def find(self, text: str, lower: str) -> Iterator[Hit]:
        for trigger in filter(lower.__contains__, self._by_trigger):
            lines = list(_lines_with(trigger, lower))
            for rule in self._by_trigger[trigger]:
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
