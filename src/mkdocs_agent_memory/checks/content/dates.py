"""Find the dates that a text names."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from mkdocs_agent_memory.model.view import Memory

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = (
    r"(?P<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
# Each form starts with a set of characters, which lets the engine skip ahead.
_NUMBER = r"[0-9](?<![\w#./-].)[0-9]?"
_DAY = rf"(?P<day>{_NUMBER})(?:st|nd|rd|th)?\b(?![:.,]\d)"
_YEAR = r"(?:,? (?P<year>20\d\d)\b)?"
_YEAR_FIRST = re.compile(
    r"(?P<year>20\d\d)(?:[-./_]|[년年] ?)(?P<month>\d\d?)(?:[-./_]|[월月] ?)(?P<day>\d\d?)(?!\d)"
)
_OTHER_FORMS = (
    re.compile(rf"{_MONTH} {_DAY}{_YEAR}"),
    re.compile(rf"{_DAY} {_MONTH}(?! \d\d?\b){_YEAR}"),
    # With a day up to 12, nothing tells whether the month comes first.
    re.compile(rf"(?P<day>{_NUMBER})(?<=1[3-9]|[23]\d)[./](?P<month>\d\d?)[./](?P<year>20\d\d)\b"),
    re.compile(rf"(?P<month>{_NUMBER})/(?P<day>1[3-9]|[23]\d)/(?P<year>20\d\d)\b"),
)


class Named(NamedTuple):
    day: date
    start: int
    end: int


def latest(text: str, until: date = date.max) -> date | None:
    """The last day, up to `until`, that the text writes with its year first."""
    days = (_day(match, until) for match in _YEAR_FIRST.finditer(text))
    return max((day for day in days if day and day <= until), default=None)


def written(memory: Memory) -> date:
    """The day of which a memory tells. Many are committed or copied long after they are written."""
    changed = memory.modified.date()
    return latest(memory.file, changed) or latest(memory.body.text.value, changed) or changed


def named_dates(text: str, near: date) -> Iterator[Named]:
    """A date with no year gets the one that puts it closest to `near`."""
    for form in (_YEAR_FIRST, *_OTHER_FORMS):
        for match in form.finditer(text):
            if day := _day(match, near):
                yield Named(day, *match.span())


def _day(match: re.Match[str], near: date) -> date | None:
    parts = match.groupdict()
    month = _MONTHS.index(parts["name"][:3]) + 1 if "name" in parts else int(parts["month"])
    years = [int(parts["year"])] if parts["year"] else range(near.year - 1, near.year + 2)
    try:
        return min((date(y, month, int(parts["day"])) for y in years), key=lambda d: abs(d - near))
    except ValueError:
        return None
