"""Write text and inline content as Markdown that CommonMark and Python-Markdown read alike.

Python-Markdown knows a backslash before few characters, so the others become entities.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

from mkdocs_agent_memory.core.document import Run

_TAKES_BACKSLASH = "\\`*_{[#+-.!|)>"
_SPECIAL = re.compile(
    r"[\\`*{\[<|]|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])"
    r"|=(?==)|\+(?=\+)|%(?=%)|:(?=[a-z_+-][\w+-]{0,60}:)"  # marks, keys, comments and emoji
    r"|/(?:(?<=\b\d/)(?=\d\b)|(?<=[+=]/))"
    r"|\((?=(?:c|r|tm)\))|(?<=--)>"  # with the line above, what would become ⅔, ±, © or →
)
_PAIRED = "$~^"
"""Mathematics, subscripts and superscripts, if a block has two."""
_BLOCK_MARKER = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+#>=:?/;]|!(?!\[)))(.)")
_EMPHASIS = {"em": "*", "strong": "**"}


def escaped(text: str) -> str:
    """Escape plain text, on one line, for use after the start of a block."""
    return _escape(" ".join(text.split()), _paired_in(text))


def label(text: str) -> str:
    """Escape plain text for use between a link's brackets."""
    return escaped(text).replace("]", "&#93;")


def at_block_start(markdown: str) -> str:
    return _BLOCK_MARKER.sub(lambda match: match[0][:-1] + _inert(match[1]), markdown.strip())


def entities(text: str) -> str:
    """Escape every sign as an entity, for code that neither a span nor a fence can hold."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)


def backticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])


def from_runs(runs: Iterable[Run], *, in_table: bool = False) -> str:
    """Write runs as one line of Markdown."""
    joined: list[Run] = []
    for kind, same in groupby(runs, lambda run: run.kind):  # escaping looks at neighbours
        group = list(same)
        joined += [Run(kind, "".join([run.value for run in group]))] if kind == "text" else group
    line = _Line(_paired_in("".join([run.value for run in joined])), in_table)
    for run in joined:
        line.add(run)
    return "".join(line.pieces)


class _Line:
    def __init__(self, paired: str, in_table: bool) -> None:
        self.pieces = [""]
        self._paired, self._in_table = paired, in_table
        self._url: str | None = None
        self._emphasis = 0

    def add(self, run: Run) -> None:
        if run.kind == "link" and self.pieces[-1].endswith("!"):
            self.pieces[-1] = self.pieces[-1][:-1] + "\\!"
        if piece := self._piece(run):
            self.pieces.append(piece)

    def _piece(self, run: Run) -> str:
        match run.kind:
            case "text":
                text = _escape(run.value, self._paired)
                return text if self._url is None else text.replace("]", "&#93;")
            case "code":
                touches = self.pieces[-1].endswith("`")
                return _code(run.value, in_table=self._in_table, touches=touches)
            case "link" | "image":
                self._url = quote(run.value, safe="%/:?#@!&*+,;=")
                return "[" if run.kind == "link" else "!["
            case "end":
                url, self._url = self._url, None
                return f"]({url})"
            case "break":
                return "<br> "
            case "footnote":
                return f"[^{run.value}]"
        return self._tag(run.value, closes=run.kind == "close")

    def _tag(self, name: str, *, closes: bool) -> str:
        tag = f"</{name}>" if closes else f"<{name}>"
        if name not in _EMPHASIS:
            return tag
        self._emphasis += -1 if closes else 1
        # The two dialects pair nested markers differently.
        return tag if self._emphasis > (not closes) else _EMPHASIS[name]


def _paired_in(text: str) -> str:
    return "".join([char for char in _PAIRED if text.count(char) > 1])


def _escape(text: str, paired: str) -> str:
    # An entity may have stood for a line break, and Python-Markdown uses controls as markers.
    text = _SPECIAL.sub(lambda match: _inert(match[0]), re.sub(r"[\x00-\x1f]", " ", text))
    for char in paired:
        text = text.replace(char, _inert(char))
    return text


def _inert(char: str) -> str:
    if char in _TAKES_BACKSLASH:
        return f"\\{char}"
    return {"<": "&lt;", "&": "&amp;"}.get(char) or f"&#{ord(char)};"


def _code(code: str, *, in_table: bool, touches: bool) -> str:
    # The dialects disagree on a pipe in a cell. The rest would start a comment or a highlight.
    if touches or (in_table and "|" in code) or "<!" in code or code.startswith(("#!", ":::")):
        return f"<code>{entities(code)}</code>"
    fence = backticks(code, 1)
    space = " " if "`" in code else ""
    return f"{fence}{space}{code}{space}{fence}"
