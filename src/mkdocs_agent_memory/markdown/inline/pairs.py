"""Match the openers and closers of emphasis, and of the few plain HTML tags that pass.

A tag stays text until its partner is found.
"""

import re

from markdown_it import rules_inline
from markdown_it.token import Token

from mkdocs_agent_memory.markdown.inline.state import InlineState
from mkdocs_agent_memory.markdown.source import MAX_DEPTH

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


def pair_up(state: InlineState, first_token: int = 0, first_delimiter: int = 0) -> list[Token]:
    """Take the tokens from `first_token` on out of the state, well nested."""
    if state.pending:
        state.pushPending()
    state.tokens_meta.clear()
    earlier, state.delimiters = state.delimiters, state.delimiters[first_delimiter:]
    del earlier[first_delimiter:]
    if state.delimiters:
        rules_inline.link_pairs(state)
        rules_inline.strikethrough.postProcess(state)
        rules_inline.emphasis.postProcess(state)
    state.delimiters = earlier
    tokens = state.tokens[first_token:]
    del state.tokens[first_token:]
    if state.has_tags:
        _pair_tags(tokens)
    if len(tokens) > 2 * MAX_DEPTH:
        _flatten_deep_pairs(tokens)
    return tokens


def _pair_tags(tokens: list[Token]) -> None:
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


def _flatten_deep_pairs(tokens: list[Token]) -> None:
    depth = 0
    for token in tokens:
        if nesting := token.nesting:
            if max(depth, depth + nesting) > MAX_DEPTH:
                token.type, token.nesting, token.content = "text", 0, token.markup
            depth += nesting
