"""Parsed Markdown. It depends on the text alone, so it can be cached and made in any process."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

LinkKind = Literal["wiki", "embed", "markdown", "image", "definition", "code"]


class Run(NamedTuple):
    """A stretch of inline content, for outputs that are not HTML."""

    kind: Literal["text", "code", "open", "close", "break", "link", "image", "end"]
    """The label of a `link` or an `image` follows it, up to an `end`."""
    value: str = ""
    """The text, the name of the tag that opens or closes, or the URL."""


class Link(NamedTuple):
    """A reference whose look depends on other files. Links to other hosts are plain HTML."""

    kind: LinkKind
    """`[[x]]`, `![[x]]`, `[a](x)`, `![a](x)`, `[a]: x`, or a code span such as `x.md`."""
    target: str
    """Unescaped and percent-decoded, without the fragment. Empty for the same page."""
    fragment: str
    label: str | None
    """Plain text. None where the author gave none."""
    label_html: str | None
    start: int
    end: int
    """`text[start:end]` is the whole link as written."""
    line: int
    """Counted from 0 in the parsed text."""
    label_runs: tuple[Run, ...] = ()
    """Empty where the label is plain text."""


class Heading(NamedTuple):
    level: int
    id: str
    text: str
    line: int


class CodeSpan(NamedTuple):
    text: str
    line: int


class Hole(NamedTuple):
    """The place of a link."""

    position: int
    """Among the document's links."""
    is_nested: bool
    """Whether it lies in emphasis or another inline element."""


class Mark(NamedTuple):
    """Something that a page may show in its own way."""

    kind: Literal["private"]
    value: str
    html: str
    """How it is shown otherwise."""


class Element(NamedTuple):
    """A block."""

    tag: str
    attributes: str
    """Safe HTML, with a space before each."""
    parts: tuple["Part", ...]
    line: int
    """Its first, or -1 for a part of a table that is not a row."""
    id: str = ""

    @property
    def level(self) -> int:
        """Of a heading, and 0 for any other block."""
        return int(self.tag[1]) if self.tag[1:].isdigit() else 0


Part = str | int | Hole | Mark | Element
"""A string is safe inline HTML. A number says which line starts there, inside a block."""


class Document(NamedTuple):
    parts: tuple[Part, ...]
    plain: tuple[str, ...]
    """Visible text before, between and after the links. A newline ends each block and code line."""
    links: tuple[Link, ...]
    headings: tuple[Heading, ...]
    code: tuple[CodeSpan, ...]
    """Inline code."""
    by_id: tuple[Heading, ...]
    """The headings again, sorted, so that each of many links need not read them all."""

    @property
    def html(self) -> tuple[str, ...]:
        """Safe HTML before, between and after the links: one piece more than there are links."""
        pieces: list[list[str]] = [[]]
        for piece in _flat(self.parts):
            if piece is None:
                pieces.append([])
            else:
                pieces[-1].append(piece)
        return tuple(map("".join, pieces))

    @property
    def leading_h1(self) -> Element | None:
        first = self.parts[0] if self.parts else None
        return first if isinstance(first, Element) and first.tag == "h1" else None

    def heading(self, id_: str) -> Heading | None:
        at = bisect_left(self.by_id, id_, key=lambda heading: heading.id)
        return self.by_id[at] if at < len(self.by_id) and self.by_id[at].id == id_ else None


def _flat(parts: Sequence[Part]) -> Iterator[str | None]:
    """HTML, and None for each link."""
    for part in parts:
        if isinstance(part, Element):
            id_ = f' id="{part.id}"' if part.id else ""
            yield f"<{part.tag}{id_}{part.attributes}>"
            yield from _flat(part.parts)
            yield f"</{part.tag}>"
        elif isinstance(part, Hole):
            yield None
        elif not isinstance(part, int):
            yield part if isinstance(part, str) else part.html
