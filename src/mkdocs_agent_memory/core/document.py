"""Parsed Markdown. It depends on the text alone, so it can be cached and made in any process."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

LinkKind = Literal["wiki", "embed", "markdown", "image", "definition", "code"]
Mention = tuple[str, str]
"""The kind and value of a mark that may be about the repository."""


class Run(NamedTuple):
    """A stretch of inline content, for outputs that are not HTML."""

    kind: Literal["text", "code", "open", "close", "break", "footnote", "link", "image", "end"]
    """The label of a `link` or an `image` follows it, up to an `end`."""
    value: str = ""
    """The text, the name of the tag that opens or closes, a footnote's number, or the URL."""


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
    width: int | None = None
    """Of an image, in pixels."""


class Heading(NamedTuple):
    level: int
    """0 for a block that ends in `^name`, which links may name as they do a heading."""
    id: str
    text: str
    line: int
    last_line: int = -1
    """Of such a block."""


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

    kind: Literal["private", "footnote", "issue", "likely_issue", "commit", "path"]
    value: str
    """Whether a private passage has its `start` or `end` here, the id at the other end of a
    footnote, or what is mentioned of the repository."""
    html: str
    """How it is shown otherwise."""


class Element(NamedTuple):
    """A block."""

    tag: str
    attributes: str
    """Safe HTML, with a space before each."""
    parts: Iterable["Part"]
    line: int
    """Its first, or -1 for a part of a table that is not a row."""
    id: str = ""
    is_anchor: bool = False

    @property
    def level(self) -> int:
        """Return a heading's level, and 0 for any other block."""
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
    by_name: tuple[tuple[str, Heading], ...]
    """Each name that a link may give a heading or a block. Sorted, as there may be many links."""
    anchors: tuple[int, ...]
    """The first line of each block that a URL can lead to."""
    mentions: tuple[Mention, ...]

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

    def named(self, name: str, after: int = -1) -> Heading | None:
        """Find the first heading or block with that name below the line `after`."""
        at = bisect_left(self.by_name, (name, after + 1), key=lambda x: (x[0], x[1].line))
        return (
            self.by_name[at][1] if at < len(self.by_name) and self.by_name[at][0] == name else None
        )


def anchor_id(line: int) -> str:
    """Make a block's id from its line in the shown text, which tells nothing of what was cut."""
    return f"am-at-{line}"


def _flat(parts: Iterable[Part]) -> Iterator[str | None]:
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
