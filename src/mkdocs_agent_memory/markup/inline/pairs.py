"""Matches the openers and closers of emphasis and of allowed tags."""

from markdown_it import rules_inline
from markdown_it.token import Token

from mkdocs_agent_memory.markup.inline.state import InlineState
from mkdocs_agent_memory.markup.inline.tags import pair_tags
from mkdocs_agent_memory.markup.source import MAX_DEPTH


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
        pair_tags(tokens)
    if len(tokens) > 2 * MAX_DEPTH:
        _flatten_deep_pairs(tokens)
    return tokens


def _flatten_deep_pairs(tokens: list[Token]) -> None:
    depth = 0
    for token in tokens:
        if nesting := token.nesting:
            if max(depth, depth + nesting) > MAX_DEPTH:
                token.type, token.nesting, token.content = "text", 0, token.markup
            depth += nesting
