"""Which text `![[name]]` or `![[name#heading]]` shows in its place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_agent_memory.model.document import Element, Hole, Link, Mark, Part
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.site import Site

MAX_DEPTH = 3
MAX_EMBEDS = 20
MAX_SIZE = 50_000
"""Characters of embedded HTML on one page."""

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
        section = _sections(self._site, other)[heading.id if heading else ""]
        if section.place in chain:
            return "it would repeat itself"
        if len(chain) > MAX_DEPTH:
            return "nested too deeply"
        if not self._embeds_left or section.size > self._size_left:
            return "too much for one page"
        self._embeds_left -= 1
        self._size_left -= section.size
        return section


def _known(site: Site) -> dict[str, dict[str, Section]]:
    return {}


def _sections(site: Site, memory: Memory) -> dict[str, Section]:
    known = site.derived(_known)
    if memory.key not in known:  # thousands may embed one memory
        document = memory.body.document
        links = [len(prose.link_html(site, memory, *link, "")) for link in memory.body.links()]
        whole = document.parts[prose.repeats_title(document, prose.title_of(site, memory)) :]
        known[memory.key] = {
            id_: Section((memory.key, id_), parts, _size(parts, links))
            for id_, parts in (("", whole), *_below_headings(document.parts))
        }
    return known[memory.key]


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
