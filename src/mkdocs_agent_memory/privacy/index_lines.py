"""Drop the entries of withheld files from an index or any other list of memories.

An entry's hook says as much as its title, so the whole entry goes: its wrapped lines, what is
nested under it, and a heading that is left with nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, takewhile

from mkdocs_agent_memory.core.text import WITHHELD, Edit, Text
from mkdocs_agent_memory.links.entries import MENTION, packed, starts_entry

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})[ \t]*")
_ITEM = re.compile(r"[ \t>]*(?:[-*+:][ \t]|\d{1,9}[.)][ \t]|[|•・◦‣▪])")
_FENCE = re.compile(r"[ \t>]*+(?:[-*+] |\d{1,9}[.)] )?(`{3,}+(?=[^`]*$)|~{3,})")
_DIVIDER = re.compile(r"[ \t>:]*-+[ :]*\|[ |:-]*")
_QUOTE = re.compile(r"> ?")
_LEADING_LINK = re.compile(rf"[*_`]*(?:\[|{WITHHELD})")
_LINK = re.compile(r"\]\(|\[\[|\.md`")
_MARK = re.compile(WITHHELD)
_WITH_MARK = re.compile(rf"^.*{WITHHELD}.*", re.MULTILINE)
_NAMES_MEMORY = re.compile(rf"{WITHHELD}|\[\[|\.md\b")
_HOOK = re.compile(r"[*_`]*[ \t]*(?:[-–—] |[:：]|\n+: )")
_WORD = re.compile(r"\w+")
_MAX_BRIEF = 400
"""Characters. A longer item that only mentions a file is the memory's own text."""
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
    """Of a list, a table or a block of code."""
    is_listed: bool
    """An item that is not code."""
    starts_with_link: bool
    dropped: bool = False


def drop_entries(text: Text, *, is_index: bool = True) -> Text:
    """Drop each withheld file's entry. Outside an index, only those in a list of memories go."""
    if WITHHELD not in text.value:
        return text
    text = text.edit(_packed_entries(text.value))
    entries = _blocks(text.value)
    listing = entries if is_index else _listing(entries, text.value)
    doomed = {entry.start for entry in listing if WITHHELD in text.value[entry.start : entry.end]}
    if not doomed:
        return text
    owner: _Block | None = None
    for entry in entries:
        if owner and not _is_under(entry, owner):
            owner = None
        if entry.start in doomed:
            entry.dropped = True
            owner = owner or entry
        elif owner:
            mentions = MENTION.finditer(text.value, entry.start, entry.end)
            entry.dropped = not any(starts_entry(text.value, one.start()) for one in mentions)
    _drop_containers(entries, text.value)
    _drop_emptied_headings(entries)
    return text.edit(Edit(entry.start, entry.end) for entry in entries if entry.dropped)


def _packed_entries(text: str) -> Iterator[Edit]:
    """Rewrite each line that lists several memories to those that are not withheld."""
    for line in _WITH_MARK.finditer(text):
        spans = packed(line[0])
        parts = [line[0][start:end] for start, end in spans]
        kept = [part for part in parts if WITHHELD not in part]
        if not kept:
            continue
        hooks = [bool(_WORD.search(MENTION.sub("", part))) for part in parts]
        if hooks[-1] and not any(hooks[:-1]) and kept[-1] == parts[-1]:
            # The only hook may be about them all.
            kept[-1] = next(MENTION.finditer(parts[-1]))[0]
        separator = line[0][spans[0][1] : spans[1][0]]
        yield Edit(line.start() + spans[0][0], line.start() + spans[-1][1], separator.join(kept))


def _listing(blocks: list[_Block], text: str) -> Iterator[_Block]:
    """Yield the blocks that start with a withheld file, and lists that mostly name memories."""
    for is_list, group in groupby(blocks, lambda block: block.is_listed):
        members = list(group)
        top = [block for block in members if block.indent == members[0].indent]
        naming = sum(bool(_NAMES_MEMORY.search(text, b.start, b.end)) for b in members)
        lists_memories = is_list and naming > 1 and 2 * naming >= len(top)
        for block in members:
            marks = _MARK.finditer(text, block.start, block.end)
            is_brief = block.end - block.start <= _MAX_BRIEF
            if (lists_memories and is_brief) or any(_is_entry(block, mark) for mark in marks):
                yield block


def _is_entry(block: _Block, link: re.Match[str]) -> bool:
    """Tell whether a block is the entry of a link in it.

    A paragraph is one only if a hook follows its link, as against the rest of a sentence.
    """
    is_set_off = block.is_listed or block.level or _HOOK.match(link.string, link.end())
    return bool(is_set_off) and starts_entry(link.string, link.start())


def _blocks(text: str) -> list[_Block]:
    entries: list[_Block] = []
    position, continues, fence, in_table = 0, False, "", False
    for line in text.split("\n"):
        end = min(position + len(line) + 1, len(text))
        marks = _FENCE.match(line)
        is_code = bool(fence or marks)
        if marks and marks[1].startswith(fence):
            fence = "" if fence else marks[1]
        in_table = (in_table and "|" in line) or bool(_DIVIDER.fullmatch(line))
        heading = None if is_code else _HEADING.match(line)
        item = is_code or in_table or bool(_ITEM.match(line))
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
            unquoted = _QUOTE.sub("", line.expandtabs(4))
            indent = len(unquoted) - len(unquoted.lstrip())
            level = len(heading[1]) if heading else 0
            entries.append(_Block(position, end, indent, level, item, item and not is_code, link))
            continues = not (heading or is_code)
        position = end
    return entries


def _is_under(entry: _Block, owner: _Block) -> bool:
    if owner.level:
        return not entry.level or entry.level > owner.level
    return entry.indent > owner.indent or (entry.is_item and not owner.is_item)


def _drop_containers(entries: list[_Block], text: str) -> None:
    """Drop each list item or short section that is one entry, and only ends in its link.

    It goes if it has no other link than a withheld one that stands alone. A section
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
