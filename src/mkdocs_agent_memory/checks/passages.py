"""Cut Markdown source into paragraphs, list items and sentences, each with its line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_agent_memory.core.messages import cut_short

_MAX_BLOCK = 4000
"""Characters read of one block."""
_MAX_QUOTE = 160

_NOT_PROSE = re.compile(
    r"```(?<![^\s>]```)(?<![^\s>*-] ```)(?s:.*?)(?:```|\Z)|~~~(?s:.*?)(?:~~~|\Z)"
    r"|<!--(?s:.*?)(?:-->|\Z)|~~[^~\n]{1,500}~~"
)
_BLOCK = re.compile(
    r"^[ \t>]*+(?:(?P<heading>#{1,6}) .+"
    r"|(?P<bullet>[-*+] |\d{1,3}[.)] |\|)?.+(?:\n(?![ \t>]*+(?:[-*+|#]|\d{1,3}[.)] |$)).+)*+)",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"[.!?;][*_)]{0,3}\s+|[。；！？]")
_DECORATION = re.compile(r"\*\*|`|(?<=\])\([^()\s]*\)")


class Block(NamedTuple):
    """A heading, a paragraph, a list item without its children, or a table's row."""

    line: int
    """Counted from 0 in the text."""
    text: str
    """Without its marker."""
    level: int
    """Of a heading, else 0."""


def prose(text: str) -> str:
    """Remove code blocks, comments and what is struck out. Lines keep their numbers."""
    return _NOT_PROSE.sub(lambda match: "\n" * match[0].count("\n"), text)


def blocks(text: str) -> Iterator[Block]:
    """Cut the text's `prose` into blocks."""
    text = prose(text)
    line = position = 0
    for match in _BLOCK.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        start = max(match.end("heading"), match.end("bullet"), position)
        words = text[start : match.end()][:_MAX_BLOCK].strip(" \t>")
        yield Block(line, words, len(match["heading"] or ""))


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. A semicolon ends one too."""
    start = 0
    for match in _SENTENCE_END.finditer(text):
        yield start, match.end()
        start = match.end()
    if start < len(text):
        yield start, len(text)


def plain(text: str) -> str:
    """Put the text on one line, without bold marks, backticks and the targets of links."""
    return " ".join(_DECORATION.sub("", text).split())


def shortened(text: str) -> str:
    return cut_short(text, _MAX_QUOTE)
