"""Markdown table cells under a heading such as Password, or beside a cell that says so."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.labelled import strength_of, value_at
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_CELL = re.compile(r"(?:\\.|[^|\\])+")
_DIVIDER = re.compile(r"[\s>|:]*-[\s|:-]*")
_STEMS = ("pass", "pw", "secret", "token", "key", "cred", "login", "pin")
_LOGIN = re.compile(r"(?i)login|cred|/ ?pass")
_USER = re.compile(r"(?i)user|login|e-?mail|account")
_USER_AND = re.compile(r"`?[\w.@+-]{1,64}`? / ")


def find(text: str, lower: str) -> Iterator[Hit]:
    if "|" not in text or not any(stem in lower for stem in _STEMS):
        return
    lines = text.split("\n")
    columns: list[Strength | None] | None = None
    logins: set[int] = set()
    offset = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if "|" not in line:
            columns, logins = None, set()
        elif "|" in following and _DIVIDER.fullmatch(following):
            columns = [strength_of(cell[0]) for cell in _cells(line)]
            if _USER.search(line):  # beside a user, "pass" is no test's result
                names = [cell[0].strip(" *").lower() for cell in _cells(line)]
                columns = [
                    Strength.PASSWORD if n == "pass" else c
                    for n, c in zip(names, columns, strict=True)
                ]
            logins = {n for n, cell in enumerate(_cells(line)) if _LOGIN.search(cell[0])}
        elif columns is not None or line.lstrip().startswith("|"):
            yield from _row_hits(line, offset, columns or [], logins)
        offset += len(line) + 1


def _cells(line: str) -> Iterator[re.Match[str]]:
    return _CELL.finditer(line, len(line) - len(line.lstrip(" \t>")))


def _row_hits(
    line: str, offset: int, columns: list[Strength | None], logins: set[int]
) -> Iterator[Hit]:
    beside = None
    for number, cell in enumerate(_cells(line)):
        above = columns[number] if number < len(columns) else None
        content = cell[0].lstrip()
        if (pair := _USER_AND.match(content)) and number in logins:
            content, above = content[pair.end() :], Strength.PASSWORD
        if (strength := above or beside) and (found := value_at(content, 0)):
            start, end, setting = found
            if not above and setting is Setting.ALONE and strength is not Strength.PASSWORD:
                setting = Setting.RUNNING
            if above is Strength.SECRET:  # such a column tends to list the names of secrets
                setting = Setting.RUNNING
            if is_secret(content[start:end], strength, setting):
                shift = offset + cell.end() - len(content)
                yield Hit(shift + start, shift + end, strength.value)
        beside = strength_of(content)
