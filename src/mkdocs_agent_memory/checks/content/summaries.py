"""Compare a memory's index line, its description and its body as wholes."""

import re
from collections.abc import Iterator
from itertools import islice

from mkdocs_agent_memory.checks.content import phrases
from mkdocs_agent_memory.checks.content.passages import Block, blocks, plain
from mkdocs_agent_memory.checks.content.work import claims

_OPENING, _OPENING_BLOCKS = 1500, 3
_MAX_NOTICE = 40
"""Characters before the word that retires a memory, as in "Note: this file is outdated"."""
_LINK = re.compile(r"\[\[[^\]]*\]\]|\]\([^()]*\)|\.md`")
_ITSELF = re.compile(
    r"\W*(?:status\W*)?|.*\b(?:this|цей|этот)\b.*\b(?:file|note|memory|plan|файл).*", re.I
)
_AFTER_VERDICT = re.compile(r"[* ]*(?:[^\w\s*]|\d|by\b|as of\b|since\b|$)")
_FIGURE = re.compile(r"(?<![\w.:/#-])(\d[\d,]*) ([a-z]{4,})(?=( [a-z]{4,})?)")
_STATUS = re.compile(r"\W*(?:current )?(?:status|state|update|tl;dr|estado|상태|状态)\b", re.I)
_NO_SUBJECT = re.compile(rf"(?:{_STATUS.pattern})?\W*(?:all (?:\d+ )?\w+|plan \d+)?[\W\d]*", re.I)
_ALONE = re.compile(r"[* ]*(?:[).;]|$)")
_NO_OBJECT = re.compile(r"[* ]*(?:[^\w\s*:`#\"']|\d{4}|(?:on|in|to|and)\b|$)")
_MAX_HEADLINE = 120


def hook(entry: str) -> str:
    """What an index line says after its link."""
    return _LINK.split(entry, maxsplit=1)[-1].strip(" *—–:-|")


def is_retired(text: str) -> bool:
    return phrases.RETIRED.are_in(text)


def retirement(body: str) -> Block | None:
    """The notice at the top of a body that says that the memory no longer holds."""
    for block in _first_blocks(body):
        for start, end in phrases.RETIRED.spans(block.text[: 2 * _MAX_NOTICE]):
            if _ITSELF.fullmatch(block.text, 0, start) and _AFTER_VERDICT.match(block.text, end):
                return block
    return None


def outgrown(summary: str, body: str) -> tuple[str, Block] | None:
    """The words of a summary that no longer hold, and the block of the body that shows it."""
    if _is_plan(summary) and (block := _progress(body)):
        return summary, block
    return _recount(summary, body)


def _is_plan(summary: str) -> bool:
    """Whether it starts by saying that its subject is yet to be built, and reports nothing done."""
    spans = phrases.UNBUILT.spans(summary[:_MAX_NOTICE])
    starts_so = any(
        _NO_SUBJECT.fullmatch(summary, 0, start)
        or (summary.endswith(("(", ", "), 0, start) and _ALONE.match(summary, end))
        for start, end in spans
    )
    return starts_so and all(claim.state == "open" for claim in claims(summary))


def opening(body: str) -> Block | None:
    return next((block for block in _first_blocks(body) if not block.level), None)


def _first_blocks(body: str) -> Iterator[Block]:
    return islice(blocks(body[:_OPENING]), _OPENING_BLOCKS)


def _progress(body: str) -> Block | None:
    """The first paragraph to report the memory's subject done, as "Shipped on Friday" does."""
    for block in blocks(body):
        text = block.text[:_MAX_HEADLINE]
        spans = phrases.DONE.spans(text) if block.indent is None else []
        if spans and any(claim.state == "done" for claim in claims(text)[:1]):
            start, end = spans[0]
            is_bare = _NO_SUBJECT.fullmatch(text, 0, start) and _NO_OBJECT.match(text, end)
            if (is_bare and not block.level) or _STATUS.match(text):
                return block
    return None


def ends_unnoticed(hook: str, description: str, body: str) -> bool:
    """Whether the index line gives a verdict such as "SUPERSEDED" that the memory itself lacks."""
    if _has_verdict(phrases.RETIRED, hook):
        return not is_retired(f"{description}\n{body}")
    if not _has_verdict(phrases.DONE, hook):
        return False
    stated = claims(f"{description}\n\n{body}")
    return bool(stated) and all(claim.state == "open" for claim in stated)


def _has_verdict(kind: phrases.Phrases, hook: str) -> bool:
    """One stands at the start, or in capitals after a bracket or a dash."""
    return any(
        _AFTER_VERDICT.match(hook, end)
        and (not start or (hook.endswith(("(", "— "), 0, start) and hook[start:end].isupper()))
        for start, end in kind.spans(hook)
    )


def changed_figure(hook: str, description: str, body: str) -> str | None:
    """Such as the index line's "7 tests", if the description has another number."""
    counted = {noun: number for number, noun, _ in _FIGURE.findall(plain(description))}
    for number, noun, _ in _FIGURE.findall(plain(hook)) if counted else ():
        if (
            counted.get(noun, number) != number
            and f"{number} {noun}" not in f"{description} {body}"
        ):
            return f"{number} {noun}"
    return None


def _recount(summary: str, body: str) -> tuple[str, Block] | None:
    """A summary's "7 tests pass" whose number the body lacks, and the body's own count."""
    for number, noun, word in _FIGURE.findall(summary):
        if word and noun + word in body and number.replace(",", "") not in body.replace(",", ""):
            for block in blocks(body):
                if any(found[1:] == (noun, word) for found in _FIGURE.findall(plain(block.text))):
                    return f"{number} {noun}{word}", block
    return None
