"""Show the text that `![[name]]` or `![[name#heading]]` names, in its place."""

import re
from itertools import accumulate
from typing import NamedTuple

from mkdocs_agent_memory.model.document import Link
from mkdocs_agent_memory.model.view import Memory, Target
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.site import Site

MAX_DEPTH = 3
MAX_EMBEDS = 20
MAX_SIZE = 50_000
"""Characters of embedded HTML on one page."""

_TAG_NAME = re.compile(r"</?(\w+)")
_HEADING = re.compile(r'<(/?)h([1-6])(?: id="([^"]*)")?')
_VOID = frozenset(("br", "hr", "input", "img"))
_HOLDS_BLOCKS = frozenset(("", "p", "li", "td", "div", "blockquote", "details"))
"""A paragraph does not, but it can be cut in two."""
_EMPTY_PARAGRAPH = re.compile(r"<p(?: [^>]*)?>(?:\s|<br>)*+</p>\n?")

Token = str | tuple[Link, Target]
"""A tag, a run of text, or a link."""


class _Outline(NamedTuple):
    tokens: list[Token]
    offsets: list[int]
    """The characters of HTML before each token."""
    sections: dict[str, slice]
    """The tokens below each heading, by its id. The empty id has the whole text."""


def expanded(site: Site, memory: Memory) -> str:
    """The HTML of a file's text, for its own page."""
    root = site.root(memory)
    if not any(link.kind == "embed" for link in memory.body.document.links):
        return prose.mark_private(site, memory, str(prose.to_html(site, memory, memory.body, root)))
    tokens = _outline(site, memory).tokens
    return _Expansion(site, root).write(memory, tokens, ((memory.key, ""),))


class _Expansion:
    """One page's embeds, which share its limits."""

    def __init__(self, site: Site, root: str) -> None:
        self._site, self._root = site, root
        self._embeds_left, self._size_left = MAX_EMBEDS, MAX_SIZE

    def write(self, memory: Memory, tokens: list[Token], chain: tuple[tuple[str, str], ...]) -> str:
        """`chain` has the key and section of the page and of each embed that holds this text."""
        pieces: list[str] = []
        open_tags: list[str] = []
        for token in tokens:
            if isinstance(token, str):
                if (step := _nesting(token)) > 0:
                    open_tags.append(token)
                elif step < 0:
                    open_tags.pop()
                pieces.append(_below_title(token) if len(chain) > 1 else token)
                continue
            link, target = token
            html = prose.link_html(self._site, memory, link, target, self._root)
            parent = open_tags[-1] if open_tags else ""
            if link.kind == "embed" and target.kind == "memory" and _name(parent) in _HOLDS_BLOCKS:
                html = self._embed(self._site.view.files[target.keys[0]], link, html, parent, chain)
            pieces.append(html)
        return prose.mark_private(self._site, memory, _EMPTY_PARAGRAPH.sub("", "".join(pieces)))

    def _embed(
        self,
        other: Memory,
        link: Link,
        anchor: str,
        parent: str,
        chain: tuple[tuple[str, str], ...],
    ) -> str:
        heading = prose.find_heading(other, link.fragment)
        if link.fragment and not heading:
            return _left_as_link(anchor, "no such heading")
        place = (other.key, heading.id if heading else "")
        if place in chain:
            return _left_as_link(anchor, "it would repeat itself")
        if len(chain) > MAX_DEPTH:
            return _left_as_link(anchor, "nested too deeply")
        outline = _outline(self._site, other)
        section = outline.sections[place[1]]
        size = outline.offsets[section.stop] - outline.offsets[section.start]
        if not self._embeds_left or size > self._size_left:
            return _left_as_link(anchor, "too much for one page")
        self._embeds_left -= 1
        self._size_left -= size
        text = self.write(other, outline.tokens[section], (*chain, place))
        block = (
            f'<div class="am-embed"><p class="am-embed__source">{anchor}{self._flag(other)}</p>\n'
            f"{text}</div>\n"
        )
        return f"</p>\n{block}{parent}" if _name(parent) == "p" else block

    def _flag(self, other: Memory) -> str:
        if self._site.view.published or not (other.withheld or other.passages):
            return ""
        words = "not published" if other.withheld else "partly not published"
        return f' <span class="am-flag am-flag--withheld">{words}</span>'


def _left_as_link(anchor: str, reason: str) -> str:
    return f'{anchor} <span class="am-flag">not embedded: {reason}</span>'


def _below_title(token: str) -> str:
    """An embedded heading ranks below the page's own, and has no id that could clash."""
    if match := _HEADING.match(token):
        return f"<{match[1]}h{min(6, max(3, int(match[2]) + 1))}{token[match.end() :]}"
    return token


def _name(token: str) -> str:
    match = _TAG_NAME.match(token)
    return match[1] if match else ""


def _nesting(token: str) -> int:
    if not token.startswith("<") or _name(token) in _VOID:
        return 0
    return -1 if token.startswith("</") else 1


def _outlines(site: Site) -> dict[str, _Outline]:
    return {}


def _outline(site: Site, memory: Memory) -> _Outline:
    outlines = site.derived(_outlines)
    if memory.key not in outlines:  # thousands may embed one memory
        first, *rest = memory.body.document.html
        tokens: list[Token] = [*prose.TAG.split(first)]
        for link, after in zip(memory.body.links(), rest, strict=True):
            tokens += (link, *prose.TAG.split(after))
        sizes = (
            len(token if isinstance(token, str) else prose.link_html(site, memory, *token, ""))
            for token in tokens
        )
        start = tokens.index("</h1>") + 1 if prose.repeats_title(site, memory) else 0
        sections = {"": slice(start, len(tokens)), **_sections(tokens)}
        outlines[memory.key] = _Outline(tokens, [0, *accumulate(sizes)], sections)
    return outlines[memory.key]


def _sections(tokens: list[Token]) -> dict[str, slice]:
    """A section ends at the next heading of its rank, or with the element that holds it."""
    sections: dict[str, slice] = {}
    unfinished: list[tuple[int, int, str, int]] = []  # depth, level, id and start
    depth, heading_id = 0, ""

    def finish(end: int, at_depth: int, level: int) -> None:
        while unfinished and unfinished[-1][:2] >= (at_depth, level):
            *_, id_, start = unfinished.pop()
            sections[id_] = slice(start, end)

    for position, token in enumerate(tokens):
        if not isinstance(token, str):
            continue
        step, heading = _nesting(token), _HEADING.match(token)
        if heading and step > 0:
            finish(position, depth, int(heading[2]))
            heading_id = heading[3]
        elif heading:
            unfinished.append((depth - 1, int(heading[2]), heading_id, position + 1))
        elif step < 0:
            finish(position, depth, 0)
        depth += step
    finish(len(tokens), 0, 0)
    return sections
