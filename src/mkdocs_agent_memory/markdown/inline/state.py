"""What the inline rules share.

Besides markdown-it's tokens they make two kinds: an `anchor` leads to another host, and a `hole`
is a local link. The `content` of both is their visible text, and their children are their label.
"""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Scanned
from markdown_it.token import Token
from markdown_it.utils import EnvType

from mkdocs_agent_memory.markdown.source import (
    MAX_DEPTH,
    Destination,
    Offsets,
    Reference,
    SourceText,
)

CJK = re.compile(
    "[\u1100-\u11ff\u2460-\u24ff\u2e80-\ua4cf\ua960-\ua97f\uac00-\ud7ff\uf900-\ufaff"
    "\ufe10-\ufe1f\ufe30-\ufe6f\uff00-\uffee\U00020000-\U0003ffff]"
)


class Bracket(NamedTuple):
    """A `[` or `![` that waits for its `]`."""

    position: int
    is_image: bool
    token: int
    delimiter: int


class InlineState(StateInline):
    def __init__(self, block: Token, markdown: MarkdownIt, env: EnvType) -> None:
        super().__init__(block.content, markdown, env, [])
        self.block = block
        self.source: SourceText = env["source"]
        self.brackets: deque[Bracket] = deque(maxlen=MAX_DEPTH)
        self.last_link = -1
        self.has_tags = False
        self.open_stars: list[int] = []
        """Where the single stars are that wait for a partner."""
        self.word_end, self.is_in_path = 0, False
        """Of the last word with a backslash."""
        self._offsets: Offsets | None = None

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Treat a sign like a letter beside Chinese, Japanese or Korean, which need no spaces."""
        scanned = super().scanDelims(start, canSplitWord)
        end = start + scanned.length
        if not canSplitWord or start == 0 or end == self.posMax:
            return scanned
        around = self.src[start - 1] + self.src[end]
        if not CJK.search(around) or any(map(str.isspace, around)):
            return scanned
        return Scanned(True, True, scanned.length)

    def offset(self, position: int) -> int:
        if self._offsets is None:
            self._offsets = Offsets(self.block, self.source)
        return self._offsets[position]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.offset(start), self.offset(end - 1) + 1

    def push_link(
        self, to: Destination | Reference, text: str, label: Sequence[Token] = ()
    ) -> None:
        """Add a link's token. Without `label`, the text is the label."""
        token = self.push("anchor" if isinstance(to, Destination) else "hole", "", 0)
        token.content, token.meta = text, {"to": to}
        token.children = list(label) or [Token("text", "", 0, content=text)]
