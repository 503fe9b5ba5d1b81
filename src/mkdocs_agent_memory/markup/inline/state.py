"""What the inline rules share.

Besides markdown-it's tokens they make two kinds. An `element` is finished HTML, and a `hole` is
a local link. The `content` of both is their visible text, and `meta["in_label"]` is the HTML
that stands for them inside another link's label.
"""

from collections import deque
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mkdocs_agent_memory.markup.source import MAX_DEPTH, Offsets, Reference, SourceText


class Bracket(NamedTuple):
    """A `[` or `![` that waits for its `]`."""

    position: int
    is_image: bool
    token: int
    delimiter: int


class InlineState(StateInline):
    def __init__(self, block: Token, source: SourceText, markdown: MarkdownIt) -> None:
        super().__init__(block.content, markdown, {}, [])
        self.block = block
        self.source = source
        self.brackets: deque[Bracket] = deque(maxlen=MAX_DEPTH)
        self.last_link = -1
        self.has_tags = False
        self._offsets: Offsets | None = None

    def offset(self, position: int) -> int:
        if self._offsets is None:
            self._offsets = Offsets(self.block, self.source)
        return self._offsets[position]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.offset(start), self.offset(end - 1) + 1

    def push_element(self, text: str, html: str, in_label: str) -> None:
        token = self.push("element", "", 0)
        token.content = text
        token.meta = {"html": html, "in_label": in_label}

    def push_hole(self, reference: Reference, text: str, in_label: str) -> None:
        token = self.push("hole", "", 0)
        token.content = text
        token.meta = {"reference": reference, "in_label": in_label}
