"""Drop the entries of withheld files from an index, whatever shape it has.

An entry's hook says as much as its title, so the whole entry goes: its wrapped lines, what is
nested under it, and a heading that is left with nothing.
"""

import re
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from mkdocs_agent_memory.model.text import WITHHELD, Edit, Text

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_ITEM = re.compile(r"[ \t>]*(?:[-*+][ \t]|\d{1,9}[.)][ \t]|\||```|~~~)")
_LEADING_LINK = re.compile(rf"[*_`]*(?:\[|{WITHHELD})")
_LINK = re.compile(r"\]\(|\[\[|\.md`")


@dataclass(slots=True)
class _Entry:
    start: int
    end: int
    indent: int
    level: int
    """Of a heading; else 0."""
    is_item: bool
    starts_with_link: bool
    dropped: bool = False


def drop_entries(text: Text) -> Text:
    if WITHHELD not in text.value:
        return text
    entries = _entries(text.value)
    owner: _Entry | None = None
    for entry in entries:
        words = text.value[entry.start : entry.end]
        if owner and not _is_under(entry, owner):
            owner = None
        if WITHHELD in words:
            entry.dropped = True
            owner = owner or entry
        elif owner:
            entry.dropped = not _LINK.search(words)
    _drop_emptied_headings(entries)
    return text.edit(Edit(entry.start, entry.end) for entry in entries if entry.dropped)


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    position, continues = 0, False
    for line in text.split("\n"):
        end = min(position + len(line) + 1, len(text))
        heading, item = _HEADING.match(line), _ITEM.match(line)
        link = bool(_LEADING_LINK.match(line))
        if not line.strip():
            continues = False
        # In an index without bullets, each line starts with its link.
        elif continues and not (heading or item or (link and entries[-1].starts_with_link)):
            entries[-1].end = end
        else:
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            level = len(heading[1]) if heading else 0
            entries.append(_Entry(position, end, indent, level, bool(item), link))
            continues = not heading
        position = end
    return entries


def _is_under(entry: _Entry, owner: _Entry) -> bool:
    if owner.level:
        return not entry.level or entry.level > owner.level
    return entry.indent > owner.indent or (entry.is_item and not owner.is_item)


def _drop_emptied_headings(entries: list[_Entry]) -> None:
    for number, heading in enumerate(entries):
        if heading.level and not heading.dropped:
            following = (entries[at] for at in range(number + 1, len(entries)))
            under = takewhile(partial(_is_under, owner=heading), following)
            fates = {entry.dropped for entry in under if not entry.level}
            heading.dropped = fates == {True}
