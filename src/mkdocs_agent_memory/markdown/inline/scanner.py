"""The inline loop. It jumps from one trigger to the next and never looks at a place twice.

markdown-it's own loop keeps no source positions, and takes 21 s on 200 KB of `[`. The rules that
plugins put on its chain run here too, ahead of ours.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType

from mkdocs_agent_memory.markdown import comments, footnotes
from mkdocs_agent_memory.markdown.inline import breaks, code, links, pairs, technical
from mkdocs_agent_memory.markdown.inline.pairs import pair_up
from mkdocs_agent_memory.markdown.inline.state import InlineState

Rule = Callable[[InlineState], bool]


def _stock(rule: Callable[[InlineState, bool], bool]) -> Rule:
    return lambda state: rule(state, False)


def _with_line(rule: Rule) -> Rule:
    """Wrap a rule so that it notes on a line break where the next line starts."""

    def parse(state: InlineState) -> bool:
        found = rule(state)
        if found and state.tokens and state.tokens[-1].type.endswith("break"):
            state.tokens[-1].meta.setdefault("line", state.source.line_at(state.offset(state.pos)))
        return found

    return parse


# A character, a pattern that must match right after it, and the rules to try there in order.
_RULES: dict[str, tuple[str, tuple[Rule, ...]]] = {
    "\n": ("", (_with_line(breaks.line_break),)),
    "\\": ("", (technical.backslash, _with_line(_stock(rules_inline.escape)))),
    "&": (r"(?=[#\w])", (_stock(rules_inline.entity),)),
    "*": ("", (technical.stars_or_underscores,)),
    "_": (r"(?!(?<=[^\W_]_)[^\W_])", (technical.stars_or_underscores,)),
    "~": ("(?=~)", (_stock(rules_inline.strikethrough.tokenize),)),
    "`": ("", (code.code_span,)),
    "[": ("", (links.wiki_link, footnotes.reference, links.open_bracket)),
    "!": (r"(?=\[)", (links.wiki_link, links.open_bracket)),
    "]": ("", (links.close_bracket,)),
    "<": (r"(?=[\w/]|!--)", (pairs.tag, comments.inline_comment, links.bracketed)),
    ":": (r"(?:(?=//)|(?<=mem:))", (links.bare_url, code.bare_name)),
    ".": (r"(?:(?<=www\.)|(?=md))", (links.bare_url, code.bare_file)),
    "@": (r"(?=\w)", (links.bare_email,)),
}
_TRIGGER = re.compile("|".join(re.escape(char) + after for char, (after, _) in _RULES.items()))


def scan_blocks(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.children = scan(token, state.md, state.env)


def scan(block: Token, markdown: MarkdownIt, env: EnvType) -> list[Token]:
    text, triggers = block.content, _TRIGGER
    added: tuple[Rule, ...] = ()
    if plugins := markdown.inline.ruler.getRules():  # they do not say where they can start
        triggers = re.compile(f"{_TRIGGER.pattern}|{markdown.inline.terminator_re.pattern}")
        added = tuple(map(_stock, plugins))
    trigger = triggers.search(text)
    if trigger is None:
        return [Token("text", "", 0, content=text)]
    state = InlineState(block, markdown, env)
    while trigger:
        position = trigger.start()
        if position > state.pos:
            state.append_pending(text[state.pos : position])
            state.pos = position
        is_ours = not added or _TRIGGER.match(text, position)
        for rule in added + _RULES[text[position]][1] if is_ours else added:
            if rule(state):
                break
        else:
            state.append_pending(text[position])
            state.pos += 1
        trigger = triggers.search(text, state.pos)
    state.append_pending(text[state.pos :])
    return pair_up(state)
