"""Builds the nested parts of a Document, in reading order."""

from markdown_it.token import Token

from mkdocs_agent_memory.model.document import Element, Part


class Tree:
    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._html: list[str] = []
        self._open: list[tuple[list[Part], str, str, int, str]] = []
        self.html = self._html.append

    def add(self, part: Part) -> None:
        self._flush()
        self._parts.append(part)

    def open(self, token: Token, attributes: str, id_: str = "", tag: str = "") -> None:
        self._flush()
        line = token.map[0] if token.map else -1
        self._open.append((self._parts, tag or token.tag, attributes, line, id_))
        self._parts = []

    def close(self) -> None:
        parts = self.parts()
        self._parts, tag, attributes, line, id_ = self._open.pop()
        self._parts.append(Element(tag, attributes, parts, line, id_))
        self.html("\n")

    def parts(self) -> tuple[Part, ...]:
        self._flush()
        return tuple(self._parts)

    def _flush(self) -> None:
        if self._html:
            self._parts.append("".join(self._html))
            self._html.clear()
