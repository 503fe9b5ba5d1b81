"""Private passages and HTML comments."""

import re

from mkdocs_agent_memory.model.text import Edit

_MARKER = re.compile(r"<!--+\s*(/\s*|end[ -]?)?private\s*(?::[^<>]*)?--+>", re.IGNORECASE)
_TOKEN = re.compile(
    r"^[ \t>]*(?:[-*+] |\d+[.)] )?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|\\`|(?P<ticks>`+)|<!--",
    re.MULTILINE,
)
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
    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token["fence"]:
            position = _fence_end(text, token)
        elif token["ticks"]:
            position = _span_end(text, token)
        elif token[0] == "<!--":
            if last_close >= start + 2:
                position = text.index("-->", start + 2) + 3
                edits.append(_whole_lines(text, start, position))
            elif start == 0 or text[start - 1] == "\n":
                return [*edits, Edit(start, len(text))]
    return edits


def _fence_end(text: str, opening: re.Match[str]) -> int:
    """Past the closing fence. An unclosed fence shelters no comment."""
    fence = opening["fence"]
    closing = re.compile(rf"\n[ \t>]*{fence[0]}{{{len(fence)},}}[ \t]*$", re.MULTILINE)
    match = closing.search(text, opening.end(), opening.end() + 50 * _MAX_SPAN)
    return match.end() if match else opening.end()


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
