"""Links and images, inline or by reference.

Each `]` is matched against a stack of open brackets, as the CommonMark appendix describes.
markdown-it looks ahead from each `[` instead, which is far slower on text full of brackets.
"""

import re

from markdown_it.common.utils import normalizeReference

from mkdocs_agent_memory.markup.destinations import Destination
from mkdocs_agent_memory.markup.inline.images import without_size
from mkdocs_agent_memory.markup.inline.pairs import pair_up
from mkdocs_agent_memory.markup.inline.render import plain_text
from mkdocs_agent_memory.markup.inline.state import Bracket, InlineState
from mkdocs_agent_memory.markup.source import MAX_DEPTH, Reference
from mkdocs_agent_memory.model.document import LinkKind

_MAX_NAME = 999


def _balanced(depth: int) -> str:
    nested = rf"|\({_balanced(depth - 1)}\)" if depth else ""
    return rf"(?:[^\x00-\x20()\\]++|\\[^\x00-\x20]?{nested})*+"


_INLINE = re.compile(
    rf"""\( [ \t\n]*+
    (?: <(?P<angled> (?:[^<>\n\\]|\\.)*+ )> | (?!<)(?P<bare> {_balanced(4)} ) )
    (?: [ \t\n]++ (?P<title>
        "(?:[^"\\]|\\[\s\S])*+" | '(?:[^'\\]|\\[\s\S])*+' | \((?:[^()\\]|\\[\s\S])*+\)
    ) )?
    [ \t\n]*+ \)""",
    re.VERBOSE,
)
_WITH_SPACES = re.compile(r"\(((?:[^()\[\]\n]++|\([^()\[\]\n]*+\))++)\)")
# The start of a run of openers so long that it would fall off the stack anyway.
_SURPLUS = re.compile(rf"(?:!?\[)+(?=(?:!?\[){{{MAX_DEPTH}}})")
_NAME = re.compile(rf"\[((?:[^\[\]\\]|\\[\s\S]){{0,{_MAX_NAME}}}+)\]")


def open_bracket(state: InlineState) -> bool:
    if surplus := _SURPLUS.match(state.src, state.pos):
        state.append_pending(surplus[0])
        state.pos = surplus.end()
        return True
    marker = "![" if state.src[state.pos] == "!" else "["
    state.push("text", "", 0).content = marker
    state.brackets.append(
        Bracket(state.pos, marker == "![", len(state.tokens) - 1, len(state.delimiters))
    )
    state.pos += len(marker)
    return True


def close_bracket(state: InlineState) -> bool:
    if not state.brackets:
        return False
    bracket = state.brackets.pop()
    if not bracket.is_image and bracket.position < state.last_link:
        return False  # a link holds no other link
    found = _inline_destination(state) or _defined_destination(state, bracket)
    if not found or found[0].is_inert:
        return False
    destination, state.pos = found
    tokens = pair_up(state, bracket.token, bracket.delimiter)[1:]
    label, width = plain_text(tokens), None
    if bracket.is_image:
        label, width = without_size(label)
        tokens = [] if width else tokens
    else:
        state.last_link = bracket.position
    has_label = bool(label.strip())
    to: Destination | Reference = destination
    if not destination.is_external:
        kind: LinkKind = "image" if bracket.is_image else "markdown"
        span = state.span(bracket.position, state.pos)
        to = Reference(kind, *destination.split(), has_label, *span, width)
    state.push_link(to, label if has_label else destination.url, tokens if has_label else ())
    return True


def _inline_destination(state: InlineState) -> tuple[Destination, int] | None:
    if match := _INLINE.match(state.src, state.pos + 1):
        url = match["angled"] or match["bare"] or ""
        return Destination.written(url, (match["title"] or "")[1:-1]), match.end()
    if match := _WITH_SPACES.match(state.src, state.pos + 1):
        url = match[1].strip()
        if url.partition("#")[0].lower().endswith(".md"):
            return Destination.written(url), match.end()
    return None


def _defined_destination(state: InlineState, bracket: Bracket) -> tuple[Destination, int] | None:
    if not state.source.definitions:
        return None
    match = _NAME.match(state.src, state.pos + 1)
    end = match.end() if match else state.pos + 1
    if not match or not match[1]:
        match = _NAME.fullmatch(state.src, bracket.position + bracket.is_image, state.pos + 1)
    name = normalizeReference(match[1]) if match else ""
    source = state.source
    destination = source.definitions.get(name)
    if destination is None or source.definition_budget < 0:
        return None
    source.definition_budget -= len(destination.url) + len(destination.title)
    source.used_definitions.add(name)
    return destination, end
