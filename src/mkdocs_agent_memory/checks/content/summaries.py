"""Compare a memory's index line, its description and its body as wholes."""

import re
from itertools import islice

from mkdocs_agent_memory.checks.content import phrases
from mkdocs_agent_memory.checks.content.passages import Block, blocks, plain
from mkdocs_agent_memory.checks.content.work import claims

_OPENING_BLOCKS = 3
_MAX_NOTICE = 40
"""Characters before the word that retires a memory, as in "Note: this file is outdated"."""
_LINK = re.compile(r"\[\[[^\]]*\]\]|\]\([^()]*\)|\.md`")
_ITSELF = re.compile(
    r"\W*(?:status\W*)?|.*\b(?:this|цей|этот)\b.*\b(?:file|note|memory|plan|файл).*", re.I
)
_AFTER_VERDICT = re.compile(r"[* ]*(?:[^\w\s*]|\d|by\b|as of\b|since\b|$)")
_FIGURE = re.compile(r"(?<![\w.:/#-])(\d[\d,]*) ([a-z]{4,})")


def hook(entry: str) -> str:
    """What an index line says after its link."""
    return _LINK.split(entry, maxsplit=1)[-1].strip(" *—–:-|")


def is_retired(text: str) -> bool:
    return phrases.RETIRED.are_in(text)


def retirement(body: str) -> Block | None:
    """The notice at the top of a body that says that the memory no longer holds."""
    for block in islice(blocks(body), _OPENING_BLOCKS):
        for start, end in phrases.RETIRED.spans(block.text[: 2 * _MAX_NOTICE]):
            if _ITSELF.fullmatch(block.text, 0, start) and _AFTER_VERDICT.match(block.text, end):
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
    """One stands at the start, or in capitals at the start of a bracket."""
    return any(
        _AFTER_VERDICT.match(hook, end)
        and (not start or (hook[start - 1] == "(" and hook[start:end].isupper()))
        for start, end in kind.spans(hook)
    )


def changed_figure(hook: str, description: str, body: str) -> str | None:
    """Such as the index line's "7 tests", if the description has another number."""
    counted = {noun: number for number, noun in _FIGURE.findall(plain(description))}
    for number, noun in _FIGURE.findall(plain(hook)) if counted else ():
        if (
            counted.get(noun, number) != number
            and f"{number} {noun}" not in f"{description} {body}"
        ):
            return f"{number} {noun}"
    return None
