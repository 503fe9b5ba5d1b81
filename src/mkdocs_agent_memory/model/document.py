"""Parsed Markdown. It depends on the text alone, so it can be cached and made in any process."""

from bisect import bisect_left
from typing import Literal, NamedTuple

LinkKind = Literal["wiki", "embed", "markdown", "image", "definition", "code"]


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


class Heading(NamedTuple):
    level: int
    id: str
    text: str
    line: int


class CodeSpan(NamedTuple):
    text: str
    line: int


class Document(NamedTuple):
    html: tuple[str, ...]
    """Safe HTML before, between and after the links: one piece more than there are links."""
    plain: tuple[str, ...]
    """Visible text, cut at the same places. A newline ends each block and each line of code."""
    links: tuple[Link, ...]
    headings: tuple[Heading, ...]
    code: tuple[CodeSpan, ...]
    """Inline code."""
    by_id: tuple[Heading, ...]
    """The headings again, sorted, so that each of many links need not read them all."""

    def heading(self, id_: str) -> Heading | None:
        at = bisect_left(self.by_id, id_, key=lambda heading: heading.id)
        return self.by_id[at] if at < len(self.by_id) and self.by_id[at].id == id_ else None
