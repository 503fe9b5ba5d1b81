"""The few attribute-free HTML tags that pass. A tag stays text until its partner is found."""

import re

from markdown_it.token import Token

from mkdocs_agent_memory.markup.inline.state import InlineState

BLOCK_TAGS = ("details", "summary")

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(details|summary|kbd|sub|sup|u)>", re.IGNORECASE | re.ASCII)


def tag(state: InlineState) -> bool:
    if match := _BREAK.match(state.src, state.pos):
        state.push("hardbreak", "br", 0)
    elif match := _TAG.match(state.src, state.pos):
        token = state.push("tag", match[1].lower(), 0)
        token.content = token.markup = match[0]
        state.has_tags = True
    else:
        return False
    state.pos = match.end()
    return True


def is_closing(token: Token) -> bool:
    return token.markup.startswith("</")


def pair_tags(tokens: list[Token]) -> None:
    """Turn the inline tags that nest properly, also with emphasis, into elements."""
    waiting: list[list[Token]] = [[]]  # one stack for each open emphasis
    for token in tokens:
        if token.nesting > 0:
            waiting.append([])
        elif token.nesting < 0:
            waiting.pop()
        elif token.type == "tag" and token.tag not in BLOCK_TAGS:
            stack = waiting[-1]
            if not is_closing(token):
                stack.append(token)
            elif stack and stack[-1].tag == token.tag:
                opener = stack.pop()
                opener.nesting, token.nesting = 1, -1
                opener.content = token.content = ""
