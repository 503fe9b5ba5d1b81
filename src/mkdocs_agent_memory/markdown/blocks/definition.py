"""Read `[name]: destination "title"`, and keep its place in the source."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from mkdocs_agent_memory.markdown.source import Destination, is_windows_path

_MAX_LINES = 8

# A footnote, or a labelled link or code span, which only looks like a definition.
_PROSE = re.compile(r"\[\^|\[[^\[\]\n]*+\]:\s*+[\[`]|.*?\[\[")
_WRITTEN_URL = re.compile(r"\]:\s*+(?:<([^>\n]*)|(\S*))")


def definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("[", first) or _PROSE.match(state.src, first):
        return False
    # markdown-it follows a title that is never closed in quadratic time.
    line_max, state.lineMax = state.lineMax, min(state.lineMax, start + _MAX_LINES)
    found = rules_block.reference(state, start, end, silent)
    state.lineMax = line_max
    if not found:
        return False
    token = state.tokens[-1]
    written = state.src[first : state.eMarks[state.line - 1]].rstrip(" \t")
    url = token.meta["url"]
    if (match := _WRITTEN_URL.search(written)) and is_windows_path(match[1] or match[2] or ""):
        url = match[1] or match[2]
    destination = Destination(url, token.meta["title"])
    definitions = state.env["source"].definitions
    is_first = token.meta["id"] not in definitions and not destination.is_inert
    if is_first:
        definitions[token.meta["id"]] = destination
    token.content = state.getLines(start, state.line, state.blkIndent, False).strip()
    token.meta.update(destination=destination, span=(first, first + len(written)), first=is_first)
    return True
