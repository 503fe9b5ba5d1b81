"""Read `<details>` and `<summary>`.

The tags are read as inline text. Those that pair up within one container are then lifted out of
their paragraphs, so the blocks between them are ordinary Markdown and the result is well nested.
"""

import re
from collections.abc import Iterator

from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from mkdocs_agent_memory.markdown.inline.pairs import BLOCK_TAGS, is_closing
from mkdocs_agent_memory.markdown.source import MAX_DEPTH

_TAG = re.compile(r"</?details>", re.IGNORECASE | re.ASCII)


def starts_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a list item, quote or table at a line that starts with a `details` tag."""
    return silent and _TAG.match(state.src, state.bMarks[start] + state.tShift[start]) is not None


def lift_details(state: StateCore) -> None:
    if "<" not in state.src:
        return
    tokens = state.tokens
    lifted: list[Token] = []
    position = 0
    for index in _pair_details(tokens):
        lifted += tokens[position:index]
        _split(tokens[index], tokens[index + 1], lifted)
        position = index + 3
    tokens[:] = lifted + tokens[position:]


def _block_tags(children: list[Token]) -> Iterator[tuple[int, Token]]:
    depth = 0
    for index, child in enumerate(children):
        depth += child.nesting
        if depth == 0 and child.type == "tag" and child.tag in BLOCK_TAGS:
            yield index, child


def _pair_details(tokens: list[Token]) -> list[int]:
    """Mark the `details` tags that have a partner, and list the paragraphs with a block tag."""
    paragraphs: dict[int, None] = {}
    waiting: list[list[Token]] = [[]]  # one stack for each open container
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open" and "label" not in token.meta:
            stack = waiting[-1]
            for _, tag in _block_tags(tokens[index + 1].children or []):
                paragraphs[index] = None
                if tag.tag != "details":
                    continue
                if not is_closing(tag):
                    stack.append(tag)
                elif stack:
                    opener = stack.pop()
                    opener.meta["paired"] = tag.meta["paired"] = len(stack) < MAX_DEPTH
        if token.nesting > 0:
            waiting.append([])
        elif token.nesting < 0:
            waiting.pop()
    return list(paragraphs)


def _split(paragraph: Token, inline: Token, out: list[Token]) -> None:
    """Append the paragraph to `out`, cut at its paired tags."""
    children = inline.children or []

    def add(name: str, tag: str, first: int, last: int) -> None:
        first = _skip_blanks(children, first)
        while last > first and _is_blank(children[last - 1]):
            last -= 1
        if first < last or name == "summary":
            hidden = paragraph.hidden and name == "paragraph"
            out.append(Token(f"{name}_open", tag, 1, map=inline.map, hidden=hidden))
            out.append(Token("inline", "", 0, map=inline.map, children=children[first:last]))
            out.append(Token(f"{name}_close", tag, -1, hidden=hidden))

    position = _skip_blanks(children, 0)
    in_summary = False
    for index, tag in _block_tags(children):
        if tag.meta.get("paired"):
            add("paragraph", "p", position, index)
            if is_closing(tag):
                out.append(Token("details_close", "details", -1))
            else:
                out.append(Token("details_open", "details", 1, map=inline.map))
        elif tag.tag == "summary" and is_closing(tag) and in_summary:
            add("summary", "summary", position + 1, index)
        else:
            if tag.tag == "summary" and not is_closing(tag) and index == position:
                in_summary = bool(out) and out[-1].type == "details_open"
            continue
        position, in_summary = _skip_blanks(children, index + 1), False
    add("paragraph", "p", position, len(children))


def _is_blank(token: Token) -> bool:
    return token.type == "softbreak" or (token.type == "text" and not token.content.strip())


def _skip_blanks(tokens: list[Token], index: int) -> int:
    while index < len(tokens) and _is_blank(tokens[index]):
        index += 1
    return index
