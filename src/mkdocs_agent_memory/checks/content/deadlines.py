"""Find the dates that a text waits for."""

import re
from datetime import date
from typing import NamedTuple

from mkdocs_agent_memory.checks.content import dates, phrases
from mkdocs_agent_memory.checks.content.passages import prose, sentences

_REACH = 300
"""Characters read on each side of a date."""
_LEAD = 100
"""Characters quoted before a date."""
_MAX_DATES = 2000
_GLUE = re.compile(
    r"(?:\W|\b(?:is|on|at|by|for|date|the|of|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)"
    r"(?:day)?|일)\b){0,24}+",
    re.IGNORECASE,
)
_APPOINTMENT = re.compile(r",? (?:at )?\d\d?(?::\d\d)? ?[AP]M", re.IGNORECASE)
_LINK = re.compile(r"\[[^\[\]]*\]\([^()\s]*\)")
_ENDS_RANGE = re.compile(r"\d ?(?:→|–|to|through) ?\Z")
_PAST_TENSE = re.compile(r"\b\w{2,}[^e\W]ed\b(?<!planned)(?<!scheduled)(?<!expected)(?<!required)")


class Deadline(NamedTuple):
    day: date
    line: int
    """Counted from 0 in the text."""
    sentence: str


def deadlines(text: str, changed: date, written: date) -> list[Deadline]:
    """Each day once. `changed` is the text's last change, and `written` the day it tells of."""
    text = prose(text)
    named = sorted(dates.named_dates(text, written), key=lambda one: one.start)
    last = max((one.day for one in named if one.day <= changed), default=changed)
    found: dict[date, Deadline] = {}
    for one in named[:_MAX_DATES]:
        if one.day in found or _ENDS_RANGE.search(text, max(0, one.start - 12), one.start):
            continue
        start, end = _sentence_around(text, one)
        before, after = text[start : one.start], text[one.end : end]
        if _is_awaited(before, after, was_ahead=one.day > changed, is_last=one.day >= last):
            lead = before if len(before) < _LEAD else "… " + before[-_LEAD:].partition(" ")[2]
            line = text.count("\n", 0, one.start)
            found[one.day] = Deadline(one.day, line, lead + text[one.start : end])
    return list(found.values())


def _sentence_around(text: str, one: dates.Named) -> tuple[int, int]:
    start = max(0, one.start - _REACH)
    start = text.rfind("\n", start, one.start) + 1 or start
    line = text[start : one.end + _REACH].partition("\n")[0]
    spans = [(start + a, start + b) for a, b in sentences(line)]
    return next(a for a, b in spans if b > one.start), next(b for _, b in spans if b >= one.end)


def _is_awaited(before: str, after: str, *, was_ahead: bool, is_last: bool) -> bool:
    sentence = _LINK.sub(" ", f"{before} {after}")  # the words of a title are no cue
    if was_ahead:
        cues = (phrases.DUE, phrases.AHEAD, phrases.OPEN)
        is_cued = any(cue.are_in(sentence) for cue in cues) or bool(_APPOINTMENT.match(after))
    else:  # it may have been copied or committed since, so the words must say more
        is_cued = _is_beside(phrases.DUE, before, after) or (
            is_last and _is_beside(phrases.UNTIL, before, "") and not _PAST_TENSE.search(sentence)
        )
    return is_cued and not (phrases.PAST.are_in(sentence) or phrases.DONE.are_in(sentence))


def _is_beside(cue: phrases.Phrases, before: str, after: str) -> bool:
    before, after = before[-48:], after[:16]
    return any(_GLUE.fullmatch(before, end) for _, end in cue.spans(before)) or any(
        not after[:start].strip(" *") for start, _ in cue.spans(after)
    )
