"""Where two near-copies differ, and whether they contradict each other there."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

_NEGATION = (
    r"\b(?:not?|never|none|nothing|cannot|without|avoid|\w{2,6}n['’]t|false|off|disabled?"
    r"|nicht|nie|kein\w{0,2}|pas|jamais|nunca|não|не|нет|никогда|нельзя)\b"
    r"|[不没沒无無未别勿禁않없못]|ない|せん"
)
POLARITY = rf"{_NEGATION}|\b(?:always|do|does|true|on|enabled?)\b"
"""The words, in lower case, that turn a statement around."""

_NEGATES = re.compile(_NEGATION)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[^\W{_UNSPACED}]+"
_TOKEN = re.compile(rf"{_WORD}(?:(?:['’]|(?<=\d)[.,:-](?=\d)){_WORD})*|\S")
_LIST_MARK = re.compile(r"\s*(?:\d{1,9}[.)]|[-*+])\s")
_NUMBER = re.compile(
    r"\d+(?:[.:-]\d+)*|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|once|twice)\b"
)
_SENTENCE_END = frozenset(".!?。！？")
_MAX_TOKENS = 600
"""Compared word by word, of the lines that differ. Comparing takes more than linear time."""
_MAX_CLASH = 4
"""Tokens. A longer change says something else, not the opposite."""


class Span(NamedTuple):
    line: int
    """Counted from 0 in the text."""
    start: int
    end: int


class Difference(NamedTuple):
    sides: tuple[tuple[Span, ...], tuple[Span, ...]]
    """The words that only the first text has here, and those that only the second has."""
    words: tuple[str, str]
    line: int
    """Of the first text."""
    clash: bool
    """Whether the texts differ here in a number, a version or a negation."""


class _Tokens(NamedTuple):
    words: list[str]
    spans: list[Span]


def changes(first: str, second: str) -> tuple[Difference, ...]:
    """List the differences. Case, wrapping, list marks and the order of equal lines are none."""
    if first == second:
        return ()
    lines = first.split("\n"), second.split("\n")
    one, two = _tokens(lines[0], Counter(lines[1])), _tokens(lines[1], Counter(lines[0]))
    pairs = enumerate(zip(one.words, two.words, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(one.words), len(two.words)))
    window = slice(same, same + _MAX_TOKENS)
    matcher = SequenceMatcher(None, one.words[window], two.words[window])
    is_cut = max(len(one.words), len(two.words)) > window.stop
    found = []
    for tag, a_start, a_end, b_start, b_end in matcher.get_opcodes()[: -1 if is_cut else None]:
        if tag != "equal":
            a, b = slice(same + a_start, same + a_end), slice(same + b_start, same + b_end)
            sides = _joined(one.spans[a]), _joined(two.spans[b])
            words = _written(lines[0], sides[0]), _written(lines[1], sides[1])
            line = one.spans[min(a.start, len(one.spans) - 1)].line if one.spans else 0
            found.append(Difference(sides, words, line, _clash(one.words[a], two.words[b], words)))
    if is_cut and not found:  # nothing lined up, so all that was compared is one change
        sides = _joined(one.spans[window]), _joined(two.spans[window])
        found.append(Difference(sides, ("", ""), sides[0][0].line if sides[0] else 0, False))
    return tuple(found)


def _tokens(lines: list[str], others: Counter[str]) -> _Tokens:
    """Split into tokens the lines that have no equal among the other text's."""
    tokens = _Tokens([], [])
    for number, line in enumerate(lines):
        others[line] -= 1
        if others[line] < 0:
            mark = _LIST_MARK.match(line)
            for match in _TOKEN.finditer(line, mark.end() if mark else 0):
                tokens.words.append(match[0].lower())
                tokens.spans.append(Span(number, *match.span()))
    return tokens


def _joined(spans: list[Span]) -> tuple[Span, ...]:
    """Join the spans into one for each line."""
    by_line: dict[int, Span] = {}
    for span in spans:
        by_line[span.line] = by_line.get(span.line, span)._replace(end=span.end)
    return tuple(by_line.values())


def _written(lines: list[str], spans: tuple[Span, ...]) -> str:
    return " ".join(lines[line][start:end] for line, start, end in spans)


def _clash(one: list[str], two: list[str], written: tuple[str, str]) -> bool:
    if max(len(one), len(two)) > _MAX_CLASH:
        return False
    numbers = [_NUMBER.findall(words.lower().replace(",", "")) for words in written]
    if all(numbers) and numbers[0] != numbers[1]:
        return True
    adds_sentence = _SENTENCE_END.isdisjoint(one) != _SENTENCE_END.isdisjoint(two)
    negated = [_NEGATES.search(words.lower()) is not None for words in written]
    return negated[0] != negated[1] and not adds_sentence
