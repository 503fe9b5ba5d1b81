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
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})[ \t]*")
_ITEM = re.compile(r"[ \t>]*(?:[-*+][ \t]|\d{1,9}[.)][ \t]|\||```|~~~)")
_LEADING_LINK = re.compile(rf"[*_`]*(?:\[|{WITHHELD})")
_LINK = re.compile(r"\]\(|\[\[|\.md`")
_WORD = re.compile(r"\w+")
_MAX_IN_ENTRY = 8
"""Paragraphs or list items."""


@dataclass(slots=True)
class _Block:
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
    owner: _Block | None = None
    for entry in entries:
        words = text.value[entry.start : entry.end]
        if owner and not _is_under(entry, owner):
            owner = None
        if WITHHELD in words:
            entry.dropped = True
            owner = owner or entry
        elif owner:
            entry.dropped = not _LINK.search(words)
    _drop_containers(entries, text.value)
    _drop_emptied_headings(entries)
    return text.edit(Edit(entry.start, entry.end) for entry in entries if entry.dropped)


def _entries(text: str) -> list[_Block]:
    entries: list[_Block] = []
    position, continues = 0, False
    for line in text.split("\n"):
        end = min(position + len(line) + 1, len(text))
        heading, item = _HEADING.match(line), _ITEM.match(line)
        link = bool(_LEADING_LINK.match(line))
        if not line.strip():
            continues = False
        elif continues and _UNDERLINE.fullmatch(line) and not entries[-1].is_item:
            entries[-1].end, entries[-1].level = end, 1 if "=" in line else 2
            continues = False
        # In an index without bullets, each line starts with its link.
        elif continues and not (heading or item or (link and entries[-1].starts_with_link)):
            entries[-1].end = end
        else:
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            level = len(heading[1]) if heading else 0
            entries.append(_Block(position, end, indent, level, bool(item), link))
            continues = not heading
        position = end
    return entries


def _is_under(entry: _Block, owner: _Block) -> bool:
    if owner.level:
        return not entry.level or entry.level > owner.level
    return entry.indent > owner.indent or (entry.is_item and not owner.is_item)


def _drop_containers(entries: list[_Block], text: str) -> None:
    """An entry may be a list item or a short section that only ends in its link.

    So a container goes if it has no other link than a withheld one that stands alone. A section
    with a list in it is more than one entry, and stays.
    """
    containers: list[int] = []
    for number, entry in enumerate([*entries, None]):
        while containers and not (entry and _is_under(entry, entries[containers[-1]])):
            start = containers.pop()
            if number - start <= _MAX_IN_ENTRY and _is_one_entry(entries[start:number], text):
                for inner in entries[start:number]:
                    inner.dropped = True
        if entry and (entry.is_item or entry.level > 1):
            containers.append(number)


def _is_one_entry(entries: list[_Block], text: str) -> bool:
    kept = [entry for entry in entries if not entry.dropped]
    gone = [text[entry.start : entry.end] for entry in entries if entry.dropped]
    return (
        any(WITHHELD in words and len(_WORD.findall(words)) <= 3 for words in gone)
        and not any(_LINK.search(text, entry.start, entry.end) for entry in kept)
        and not (entries[0].level and any(entry.is_item or entry.level for entry in kept[1:]))
    )


def _drop_emptied_headings(entries: list[_Block]) -> None:
    for number, heading in enumerate(entries):
        if heading.level and not heading.dropped:
            following = (entries[at] for at in range(number + 1, len(entries)))
            under = takewhile(partial(_is_under, owner=heading), following)
            fates = {entry.dropped for entry in under if not entry.level}
            heading.dropped = fates == {True}
