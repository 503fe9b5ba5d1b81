"""A file's blocks as the HTML of one page, with its links and embeds filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from mkdocs_agent_memory.model.document import Element, Hole, Mark, Part, anchor_id
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.embeds import Embeds, Place
from mkdocs_agent_memory.site.site import Site

_HOLDS_BLOCKS = frozenset(("p", "li", "td", "div", "blockquote", "details"))
"""A paragraph does not, but it can be cut in two."""
_PRIVATE = {"start": "private from here", "end": "private up to here"}


class _Embedded(str):
    """The HTML of an embed, which is a block."""


@dataclass(frozen=True)
class Blocks:
    site: Site
    memory: Memory
    root: str
    embeds: Embeds
    chain: tuple[Place, ...]
    """The page, and each embed that holds this text."""
    id_prefix: str = ""
    links: Mapping[int, str] = field(default_factory=dict)
    """Finished HTML for some links, by their position."""

    def html(self, parts: Sequence[Part]) -> str:
        return "".join(self._pieces(parts, "div"))

    def _pieces(self, parts: Sequence[Part], parent: str) -> list[str]:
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
            anchor += " " + _flag("not published" if other.withheld else "partly not published")
        inner = replace(self, memory=other, chain=(*self.chain, section.place), links={})
        return _Embedded(
            f'<div class="am-embed"><p class="am-embed__source">{anchor}</p>\n'
            f"{inner.html(section.parts)}</div>\n"
        )

    def _mark(self, mark: Mark) -> str:
        site, memory = self.site, self.memory
        if mark.kind == "private":
            return (
                _flag(_PRIVATE[mark.value]) if memory.passages and not site.view.published else ""
            )
        if mark.kind != "footnote":
            return prose.mention_html(site, memory, mark)
        page = self.root + site.url(memory) if len(self.chain) > 1 else ""
        prefix = prose.id_prefix(site, memory) if page else self.id_prefix
        return f'<a href="{page}#{prefix}{mark.value}">{mark.html}</a>'


def _flag(words: str) -> str:
    return f'<span class="am-flag am-flag--withheld">{words}</span>'


def _cut_paragraph(pieces: list[str], id_: str, attributes: str) -> str:
    """Each embed, with a paragraph for any text between two."""
    blocks = []
    for is_embed, run in groupby(pieces, lambda piece: isinstance(piece, _Embedded)):
        html = "".join(run)
        if is_embed:
            blocks.append(html)
        elif html.replace("<br>", "").strip():
            blocks.append(f"<p{id_}{attributes}>{html}</p>\n")
            id_ = ""
    return f"<div{id_}>{''.join(blocks)}</div>" if id_ else "".join(blocks)
