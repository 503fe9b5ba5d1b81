"""Private passages and HTML comments."""

import re
from bisect import bisect_left
from itertools import accumulate

from mkdocs_agent_memory.model.text import Edit

_MARKER = re.compile(
    r"<!--++\s*+(/\s*+|end[ -]?)?private\s*+(?::[^<>]*+(?<=--)|--++)>", re.IGNORECASE
)
_TOKEN = re.compile(
    r"^[ \t>]*(?:[-*+] |\d+[.)] )?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|\\`|(?P<ticks>`+)|<!--",
    re.MULTILINE,
)
_CLOSING = re.compile(r"\n[ \t>]*+(`{3,}+|~{3,}+)[ \t]*+$", re.MULTILINE)
_TICKS = re.compile(r"`+")
_MAX_SPAN = 1000


def private_passages(text: str) -> list[Edit]:
    """Markers count in code too, and one without its partner withholds as far as it could mean."""
    edits = []
    depth = start = 0
    for marker in _MARKER.finditer(text):
        if not marker[1]:
            start = start if depth else marker.start()
            depth += 1
        elif depth > 1:
            depth -= 1
        else:
            edits.append(_whole_lines(text, start, marker.end()))
            depth, start = 0, marker.end()
    if depth:
        edits.append(Edit(start, len(text)))
    return edits


def comments(text: str) -> list[Edit]:
    """HTML comments outside code. One that starts a line and never closes runs to the end."""
    edits = []
    position = 0
    last_close = text.rfind("-->")
    fences = {sign: _Fences(text, sign) for sign in "`~" if sign * 3 in text}
    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token["fence"]:
            position = fences[token["fence"][0]].end(token)
        elif token["ticks"]:
            position = _span_end(text, token)
        elif token[0] == "<!--":
            if last_close >= start + 2:
                position = text.index("-->", start + 2) + 3
                edits.append(_whole_lines(text, start, position))
            elif start == 0 or text[start - 1] == "\n":
                return [*edits, Edit(start, len(text))]
    return edits


class _Fences:
    """The lines that can close a fence, found once: there may be thousands of unclosed ones."""

    def __init__(self, text: str, sign: str) -> None:
        self._lines = [line for line in _CLOSING.finditer(text) if line[1][0] == sign]
        self._longest_from = [*accumulate((len(one[1]) for one in self._lines[::-1]), max)][::-1]

    def end(self, opening: re.Match[str]) -> int:
        """Past the closing fence. An unclosed fence shelters no comment."""
        length = len(opening["fence"])
        at = bisect_left(self._lines, opening.end(), key=lambda line: line.start())
        if at == len(self._lines) or self._longest_from[at] < length:
            return opening.end()
        while len(self._lines[at][1]) < length:
            at += 1
        return self._lines[at].end()


def _span_end(text: str, opening: re.Match[str]) -> int:
    """Past the closing backticks, if they are on the same line."""
    rest = text[opening.end() : opening.end() + _MAX_SPAN].partition("\n")[0]
    for ticks in _TICKS.finditer(rest):
        if ticks[0] == opening["ticks"]:
            return opening.end() + ticks.end()
    return opening.end()


def _whole_lines(text: str, start: int, end: int) -> Edit:
    """Take the line end too where nothing else is left, so that a list or table stays whole."""
    alone = (start == 0 or text[start - 1] == "\n") and text[end : end + 1] == "\n"
    return Edit(start, end + alone)
