"""Write a file's text as the HTML of one page, with its links and embeds filled in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.document import Element, Heading, Hole, Link, Mark, Part, anchor_id
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.labels import withheld_flag
from mkdocs_agent_memory.site.site import Site

_MAX_DEPTH = 3
_MAX_EMBEDS = 20
_MAX_SIZE = 50_000
"""Characters of embedded HTML on one page."""
_TOO_MUCH = "too much for one page"

_Place = tuple[str, str]
"""A file's key, and the id of a heading in it. The empty id is the whole text."""

_HOLDS_BLOCKS = frozenset(("p", "li", "td", "div", "blockquote", "details"))
"""The tags in which an embed may stand. A paragraph is cut in two around it."""
_PRIVATE = {"start": "private from here", "end": "private up to here"}


class _Section(NamedTuple):
    place: _Place
    parts: Sequence[Part]
    size: int


class _Embedded(str):
    """The HTML of an embed, which is a block."""


class Body(NamedTuple):
    html: Markup
    toc: tuple[Heading, ...]
    title_id: str | None
    """The id of an H1 that was left out because the page's title repeats it."""


def body(
    site: Site,
    memory: Memory,
    parts: Sequence[Part] | None = None,
    links: Mapping[int, str] | None = None,
) -> Body:
    """Render a file's text, or `parts` in its place. `links` has finished HTML, by position."""
    parts = memory.body.document.parts if parts is None else parts
    document, prefix = memory.body.document, prose.id_prefix(site, memory)
    toc = [heading._replace(id=prefix + heading.id) for heading in document.headings]
    title_id = None
    if prose.repeats_title(document, prose.title_of(site, memory)):
        parts, title_id = [part for part in parts if part is not document.leading_h1], toc.pop(0).id
    root, chain = site.root(memory), ((memory.key, ""),)
    writer = _BlockWriter(site, memory, root, _Embeds(site), chain, prefix, links or {})
    return Body(Markup(writer.html(parts)), tuple(toc), title_id)


class _Embeds:
    """One page's embeds, which share its limits."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._embeds_left, self._size_left = _MAX_EMBEDS, _MAX_SIZE

    def take(self, other: Memory, link: Link, chain: Sequence[_Place]) -> _Section | str:
        """Return the text to embed, or why not. `chain` has the page and each outer embed."""
        heading = prose.find_heading(other, link.fragment)
        if link.fragment and not heading:
            return "no such heading"
        if not self._embeds_left:
            return _TOO_MUCH
        section = self._site.derived(_Outline, other).section(heading)
        if section.place in chain:
            return "it would repeat itself"
        if len(chain) > _MAX_DEPTH:
            return "nested too deeply"
        if section.size > self._size_left:
            return _TOO_MUCH
        self._embeds_left -= 1
        self._size_left -= section.size
        return section


class _Outline:
    """The sections of one memory, which thousands may embed."""

    def __init__(self, site: Site, memory: Memory) -> None:
        self._key, self._parts = memory.key, memory.body.document.parts
        self._links = [len(prose.link_html(site, memory, *x, "")) for x in memory.body.links()]
        has_title = prose.repeats_title(memory.body.document, prose.title_of(site, memory))
        self._below = {"": self._parts[has_title:], **dict(_below_headings(self._parts))}
        self._sections: dict[Heading | None, _Section] = {}

    def section(self, heading: Heading | None) -> _Section:
        if heading not in self._sections:
            id_ = heading.id if heading else ""
            parts = (
                _named_block(self._parts, heading)
                if heading and not heading.level
                else self._below[id_]
            )
            self._sections[heading] = _Section((self._key, id_), parts, _size(parts, self._links))
        return self._sections[heading]


def _below_headings(parts: Sequence[Part]) -> Iterator[tuple[str, Sequence[Part]]]:
    """Yield each heading's section, which ends at the next of its rank or with its parent."""
    unfinished: list[tuple[Element, int]] = []
    for position, part in enumerate(parts):
        if isinstance(part, Element) and part.level:
            while unfinished and unfinished[-1][0].level >= part.level:
                heading, start = unfinished.pop()
                yield heading.id, parts[start:position]
            unfinished.append((part, position + 1))
        elif isinstance(part, Element):
            yield from _below_headings(tuple(part.parts))
    yield from ((heading.id, parts[start:]) for heading, start in unfinished)


def _named_block(parts: Iterable[Part], block: Heading) -> tuple[Part, ...]:
    """Cut out a block that a link names, with the list or table that it needs around it."""
    kept = []
    for part in parts:
        if isinstance(part, Element) and part.line <= block.last_line:
            if part.is_anchor and part.line >= block.line:
                kept.append(part)
            elif inner := _named_block(part.parts, block):
                kept.append(part._replace(parts=inner))
    return tuple(kept)


def _size(parts: Iterable[Part], links: Sequence[int]) -> int:
    size = 0
    for part in parts:
        if isinstance(part, Element):
            size += len(f"<{part.tag}{part.attributes}></{part.tag}>") + _size(part.parts, links)
        elif isinstance(part, Hole):
            size += links[part.position]
        elif not isinstance(part, int):
            size += len(part.html if isinstance(part, Mark) else part)
    return size


@dataclass(frozen=True)
class _BlockWriter:
    site: Site
    memory: Memory
    root: str
    embeds: _Embeds
    chain: tuple[_Place, ...]
    """The page, and each embed that holds this text."""
    id_prefix: str = ""
    links: Mapping[int, str] = field(default_factory=dict)
    """Finished HTML for some links, by their position."""

    def html(self, parts: Sequence[Part]) -> str:
        return "".join(self._pieces(parts, "div"))

    def _pieces(self, parts: Iterable[Part], parent: str) -> list[str]:
        pieces = []
        for part in parts:
            if isinstance(part, str):
                pieces.append(part)
            elif isinstance(part, Element):
                pieces.append(self._element(part))
            elif isinstance(part, Hole):
                pieces.append(self.links.get(part.position) or self._link(part, parent))
            elif isinstance(part, Mark):
                pieces.append(self._mark(part))
        return pieces

    def _element(self, element: Element) -> str:
        tag, attributes = element.tag, element.attributes
        is_embedded = len(self.chain) > 1
        if level := element.level:  # below the page's title, or below its own headings
            tag = f"h{min(6, max(3, level + 1)) if is_embedded else max(2, level)}"
        ids = [] if is_embedded else self._ids(element)
        # A heading or footnote has an id of its own, so its anchor is an empty first child.
        pieces = [f"<span{id_}></span>" for id_ in ids[1:]] + self._pieces(element.parts, tag)
        id_ = ids[0] if ids else ""
        if tag == "p" and _Embedded in map(type, pieces):
            return _cut_paragraph(pieces, id_, attributes)
        return f"<{tag}{id_}{attributes}>{''.join(pieces)}</{tag}>"

    def _ids(self, element: Element) -> list[str]:
        ids = (element.id, element.is_anchor and anchor_id(element.line))
        return [f' id="{self.id_prefix}{id_}"' for id_ in ids if id_]

    def _link(self, hole: Hole, parent: str) -> str:
        body = self.memory.body
        link, target = body.document.links[hole.position], body.targets[hole.position]
        anchor = prose.link_html(self.site, self.memory, link, target, self.root)
        has_room = parent in _HOLDS_BLOCKS and not hole.is_nested
        if link.kind != "embed" or target.kind != "memory" or not has_room:
            return anchor
        other = self.site.view.files[target.keys[0]]
        section = self.embeds.take(other, link, self.chain)
        if isinstance(section, str):
            return f'{anchor} <span class="am-flag">not embedded: {section}</span>'
        if not self.site.view.published and (other.withheld or other.passages):
            words = "not published" if other.withheld else "partly not published"
            anchor += f" {withheld_flag(words)}"
        inner = replace(self, memory=other, chain=(*self.chain, section.place), links={})
        return _Embedded(
            f'<div class="am-embed"><p class="am-embed__source">{anchor}</p>\n'
            f"{inner.html(section.parts)}</div>\n"
        )

    def _mark(self, mark: Mark) -> str:
        site, memory = self.site, self.memory
        if mark.kind == "private":
            is_shown = memory.passages and not site.view.published
            return withheld_flag(_PRIVATE[mark.value]) if is_shown else ""
        if mark.kind != "footnote":
            return prose.mention_html(site, memory, mark)
        page = self.root + site.url(memory) if len(self.chain) > 1 else ""
        prefix = prose.id_prefix(site, memory) if page else self.id_prefix
        return f'<a href="{page}#{prefix}{mark.value}">{mark.html}</a>'


def _cut_paragraph(pieces: list[str], id_: str, attributes: str) -> str:
    """Cut a paragraph at its embeds, and make a paragraph of any text between two."""
    blocks = []
    for is_embed, run in groupby(pieces, lambda piece: isinstance(piece, _Embedded)):
        html = "".join(run)
        if is_embed:
            blocks.append(html)
        elif html.replace("<br>", "").strip():
            blocks.append(f"<p{id_}{attributes}>{html}</p>\n")
            id_ = ""
    return f"<div{id_}>{''.join(blocks)}</div>" if id_ else "".join(blocks)
