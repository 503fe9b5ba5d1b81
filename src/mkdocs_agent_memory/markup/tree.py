"""Builds the nested parts of a Document, in reading order."""

from bisect import bisect_left

from markdown_it.token import Token

from mkdocs_agent_memory.model.document import Element, Part

_ANCHORS = frozenset(
    {"fence", "code_block", "definition"}
    | {f"{name}_open" for name in ("paragraph", "heading", "list_item", "tr", "summary", "alert")}
    | {"footnote_reference_open"}
)
"""The blocks that a URL can lead to. Of those that start on one line, it is the outermost."""


class TreeBuilder:
    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._html: list[str] = []
        self._open: list[tuple[list[Part], str, str, int, str, bool]] = []
        self.anchors: list[int] = []
        self.html = self._html.append

    def add(self, part: Part) -> None:
        self._flush()
        self._parts.append(part)

    def open(self, token: Token, attributes: str, id_: str = "", tag: str = "") -> None:
        self._flush()
        line = token.map[0] if token.map else -1
        is_anchor = token.type in _ANCHORS and line > (self.anchors[-1] if self.anchors else -1)
        if is_anchor:
            self.anchors.append(line)
        self._open.append((self._parts, tag or token.tag, attributes, line, id_, is_anchor))
        self._parts = []

    def close(self) -> None:
        parts = self.parts()
        self._parts, tag, attributes, line, id_, is_anchor = self._open.pop()
        self._parts.append(Element(tag, attributes, parts, line, id_, is_anchor))
        self.html("\n")

    def first_line_above(self) -> int:
        """Of the first anchor in the block before the open one."""
        siblings = reversed(self._open[-1][0] if self._open else ())
        line = next((part.line for part in siblings if isinstance(part, Element)), None)
        at = -1 if line is None else min(bisect_left(self.anchors, line), len(self.anchors) - 1)
        return self.anchors[at]

    def parts(self) -> tuple[Part, ...]:
        self._flush()
        return tuple(self._parts)

    def _flush(self) -> None:
        if self._html:
            self._parts.append("".join(self._html))
            self._html.clear()
