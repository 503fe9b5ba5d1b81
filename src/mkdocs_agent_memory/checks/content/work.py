"""Find the sentences that call some work open or done."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Literal, NamedTuple

from mkdocs_agent_memory.checks.content import dates, phrases
from mkdocs_agent_memory.checks.content.items import items, without_items
from mkdocs_agent_memory.checks.content.passages import Block, blocks, pieces, plain, sentences

State = Literal["open", "done"]

MAX_CLAIMS = 2000
"""Of one text."""
_MAX_LEAD_IN = 80
_MAX_LABEL_WORDS = 6
_ITEM_REACH, _STEP_REACH = 120, 30
_AFTER_MARK = 3
"""Characters that can still undo a phrase, as in "done?"."""
_MAX_LABEL = 14
"""Characters before a phrase that still labels its sentence, as in "Still to do: a, b"."""

_CLAUSE_END = re.compile(r",\s(?![^()]{0,80}\) ?\w)|\s[—–]\s|\s(?:but|while)\s|[·]|\)\s?\+|\s\+\s")
_WORDS = re.compile(r"[^\W\d]{2,}")
_OBJECT = re.compile(r" [a-z]{3}")
_WORD = re.compile(r"\w")
_REFERENCE = re.compile(r"\[\[[^\]]*\]\]|\[[^\]]*\.md\]|https?://\S+")


class Claim(NamedTuple):
    line: int
    """Counted from 0 in the text."""
    text: str
    state: State
    about: str
    """The words that say which work it is."""
    items: frozenset[str]
    steps: frozenset[str]
    """Which of `phrases.STEPS` it names."""
    day: date | None
    """The date in its block, or in a heading above it."""
    is_stated: bool = True
    """False if its state is that of a heading or a lead-in such as "Next steps:"."""


class _Mark(NamedTuple):
    start: int
    end: int
    state: State


class _Section(NamedTuple):
    level: int
    state: State | None
    day: date | None


def claims(text: str) -> tuple[Claim, ...]:
    """In the order of the text."""
    return tuple(islice(_claims(text), MAX_CLAIMS))


def _claims(text: str) -> Iterator[Claim]:
    sections = [_Section(0, None, None)]
    lead_in: State | None = None
    for block in blocks(text):
        marks = _marks(block.text) if phrases.OPEN_OR_DONE.are_in(block.text) else []
        if block.level:
            sections = [section for section in sections if section.level < block.level]
            day = dates.latest(block.text) or sections[-1].day
            # "Search: done" labels its entries, and a sentence that gets to "shipped" does not.
            is_label = (
                marks and len(_WORDS.findall(block.text, 0, marks[0].start)) <= _MAX_LABEL_WORDS
            )
            sections.append(_Section(block.level, _state(marks) if is_label else None, day))
        if block.indent is None:
            is_lead_in = len(block.text) < _MAX_LEAD_IN and block.text.rstrip("* ").endswith(":")
            lead_in = _state(marks) if is_lead_in and not block.level else None
        if marks:
            yield from _stated(block, marks, dates.latest(block.text) or sections[-1].day)
        elif block.indent == 0 and block.text and (state := lead_in or sections[-1].state):
            first = block.text[: next(sentences(block.text))[1]]
            named, steps, day = items(first), _steps(first, state), sections[-1].day
            yield Claim(block.line, first, state, _about(first), named, steps, day, False)


def _marks(text: str) -> list[_Mark]:
    """Those in backticks are names from code."""
    opened = phrases.OPEN.spans(text)
    done = (d for d in phrases.DONE.spans(text) if not any(a <= d[0] < b for a, b in opened))
    marks = [*(_Mark(*s, "open") for s in opened), *(_Mark(*s, "done") for s in done)]
    return sorted(mark for mark in marks if not text.count("`", 0, mark.start) % 2)


def _state(marks: Sequence[_Mark]) -> State | None:
    return marks[0].state if len({mark.state for mark in marks}) == 1 else None


def _stated(block: Block, marks: list[_Mark], day: date | None) -> Iterator[Claim]:
    text = block.text
    for start, end in sentences(text):
        inside = [mark for mark in marks if start <= mark.start < end]
        start, end = _scope(text, start, end, inside) if inside else (start, end)
        for a, b, own in _clauses(text, start, end, inside) if inside else ():
            state = _state(own)
            doubt = phrases.UNREAL if state == "done" else phrases.PAST
            if state and not doubt.are_in(text[a : min(b, own[-1].end + _AFTER_MARK)]):
                # With one state in the sentence, it holds for an item that an earlier clause names.
                told = text[start:b] if _state(inside) else text[a:b]
                about = _about(_without(text, a, b, own))
                named = items(_near(text, a, b, own, _ITEM_REACH)) or items(told[:_ITEM_REACH])
                steps = _steps(_near(text, a, b, own, _STEP_REACH), state)
                yield Claim(block.line_at(a), told, state, about, named, steps, day)


def _scope(text: str, start: int, end: int, marks: list[_Mark]) -> tuple[int, int]:
    """The sentence, or the bracket in it that has all its marks and a subject of its own."""
    opens = text.rfind("(", 0, marks[0].start)
    if opens < 0 or ")" in text[opens : marks[-1].end]:
        return start, end
    if opens >= start and marks[0].start - opens < _MAX_LABEL:  # as in "#41 (now merged)"
        return start, end
    closes = text.find(")", marks[-1].end, end)
    return max(start, opens + 1), closes if closes > 0 else end


def _near(text: str, start: int, end: int, marks: list[_Mark], reach: int) -> str:
    """What stands within reach of the marks, up to the end of a word."""
    rest = text[marks[-1].end + reach : end].partition(" ")[0]
    return text[max(start, marks[0].start - reach) : min(end, marks[-1].end + reach)] + rest


def _clauses(
    text: str, start: int, end: int, marks: list[_Mark]
) -> Iterator[tuple[int, int, list[_Mark]]]:
    """The stretches of a sentence that its marks are about, each with its marks."""
    if _state(marks) and marks[0].start - start < _MAX_LABEL:
        yield start, end, marks
        return
    subject = None
    for a, b in pieces(text, _CLAUSE_END, start, end):
        if own := [mark for mark in marks if a <= mark.start < b]:
            # In "The search page — done", the clause before says what is done.
            is_bare = not _WORD.search(text, a, own[0].start) and not (
                text.endswith(", ", 0, a) and _OBJECT.match(text, own[-1].end)
            )
            yield subject if is_bare and subject is not None else a, b, own
        subject = None if own else a


def _steps(text: str, state: State) -> frozenset[str]:
    steps = {name for name, step in phrases.STEPS.items() if step.are_in(text)}
    return frozenset(
        steps | {"merge"} if state == "open" and phrases.IN_REVIEW.are_in(text) else steps
    )


def _without(text: str, start: int, end: int, marks: list[_Mark]) -> str:
    starts, ends = [start, *(m.end for m in marks)], [*(m.start for m in marks), end]
    return " ".join(text[a:b] for a, b in zip(starts, ends, strict=True))


def _about(text: str) -> str:
    return without_items(_REFERENCE.sub(" ", plain(text)))
