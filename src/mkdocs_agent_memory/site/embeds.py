"""Which text `![[name]]` or `![[name#heading]]` shows in its place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_agent_memory.model.document import Element, Heading, Hole, Link, Mark, Part
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.site import Site

MAX_DEPTH = 3
MAX_EMBEDS = 20
MAX_SIZE = 50_000
"""Characters of embedded HTML on one page."""
_TOO_MUCH = "too much for one page"

Place = tuple[str, str]
"""A file's key, and the id of a heading in it. The empty id is the whole text."""


class Section(NamedTuple):
    place: Place
    parts: Sequence[Part]
    size: int


class Embeds:
    """One page's embeds, which share its limits."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._embeds_left, self._size_left = MAX_EMBEDS, MAX_SIZE

    def take(self, other: Memory, link: Link, chain: Sequence[Place]) -> Section | str:
        """The text to embed, or why not. `chain` has the page, and each embed around the link."""
        heading = prose.find_heading(other, link.fragment)
        if link.fragment and not heading:
            return "no such heading"
        if not self._embeds_left:
            return _TOO_MUCH
        outlines = self._site.derived(_outlines)
        if other.key not in outlines:
            outlines[other.key] = _Outline(self._site, other)
        section = outlines[other.key].section(heading)
        if section.place in chain:
            return "it would repeat itself"
        if len(chain) > MAX_DEPTH:
            return "nested too deeply"
        if section.size > self._size_left:
            return _TOO_MUCH
        self._embeds_left -= 1
        self._size_left -= section.size
        return section


def _outlines(site: Site) -> dict[str, "_Outline"]:
    return {}


class _Outline:
    """The sections of one memory, which thousands may embed."""

    def __init__(self, site: Site, memory: Memory) -> None:
        self._key, self._parts = memory.key, memory.body.document.parts
        self._links = [len(prose.link_html(site, memory, *x, "")) for x in memory.body.links()]
        has_title = prose.repeats_title(memory.body.document, prose.title_of(site, memory))
        self._below = {"": self._parts[has_title:], **dict(_below_headings(self._parts))}
        self._sections: dict[Heading | None, Section] = {}

    def section(self, heading: Heading | None) -> Section:
        if heading not in self._sections:
            id_ = heading.id if heading else ""
            parts = (
                _named_block(self._parts, heading)
                if heading and not heading.level
                else self._below[id_]
            )
            self._sections[heading] = Section((self._key, id_), parts, _size(parts, self._links))
        return self._sections[heading]


def _below_headings(parts: Sequence[Part]) -> Iterator[tuple[str, Sequence[Part]]]:
    """A section ends at the next heading of its rank, or with the element that holds it."""
    unfinished: list[tuple[Element, int]] = []
    for position, part in enumerate(parts):
        if isinstance(part, Element) and part.level:
            while unfinished and unfinished[-1][0].level >= part.level:
                heading, start = unfinished.pop()
                yield heading.id, parts[start:position]
            unfinished.append((part, position + 1))
        elif isinstance(part, Element):
            yield from _below_headings(part.parts)
    yield from ((heading.id, parts[start:]) for heading, start in unfinished)


def _named_block(parts: Sequence[Part], block: Heading) -> tuple[Part, ...]:
    """Within the list or table that it needs around it."""
    kept = []
    for part in parts:
        if isinstance(part, Element) and part.line <= block.last_line:
            if part.is_anchor and part.line >= block.line:
                kept.append(part)
            elif inner := _named_block(part.parts, block):
                kept.append(part._replace(parts=inner))
    return tuple(kept)


def _size(parts: Sequence[Part], links: Sequence[int]) -> int:
    size = 0
    for part in parts:
        if isinstance(part, Element):
            size += len(f"<{part.tag}{part.attributes}></{part.tag}>") + _size(part.parts, links)
        elif isinstance(part, Hole):
            size += links[part.position]
        elif not isinstance(part, int):
            size += len(part.html if isinstance(part, Mark) else part)
    return size
