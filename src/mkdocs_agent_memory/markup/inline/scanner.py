"""The inline loop. It jumps from one trigger to the next and never looks at a place twice."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.token import Token

from mkdocs_agent_memory.markup.inline import autolinks, brackets, code, tags, wiki
from mkdocs_agent_memory.markup.inline.pairs import pair_up
from mkdocs_agent_memory.markup.inline.state import InlineState
from mkdocs_agent_memory.markup.source import SourceText

Rule = Callable[[InlineState], bool]


def _stock(rule: Callable[[InlineState, bool], bool]) -> Rule:
    return lambda state: rule(state, False)


# A character, a pattern that must match right after it, and the rules to try there in order.
_RULES: dict[str, tuple[str, tuple[Rule, ...]]] = {
    "\n": ("", (_stock(rules_inline.newline),)),
    "\\": ("", (_stock(rules_inline.escape),)),
    "&": (r"(?=[#\w])", (_stock(rules_inline.entity),)),
    "*": ("", (_stock(rules_inline.emphasis.tokenize),)),
    "_": (r"(?!(?<=[^\W_]_)[^\W_])", (_stock(rules_inline.emphasis.tokenize),)),
    "~": ("(?=~)", (_stock(rules_inline.strikethrough.tokenize),)),
    "`": ("", (code.code_span,)),
    "[": ("", (wiki.wiki_link, brackets.open_bracket)),
    "!": (r"(?=\[)", (wiki.wiki_link, brackets.open_bracket)),
    "]": ("", (brackets.close_bracket,)),
    "<": (r"(?=[\w/])", (tags.tag, autolinks.bracketed)),
    ":": ("(?=//)", (autolinks.bare_url,)),
    ".": (r"(?<=www\.)", (autolinks.bare_url,)),
    "@": (r"(?=\w)", (autolinks.bare_email,)),
}
_TRIGGER = re.compile("|".join(re.escape(char) + after for char, (after, _) in _RULES.items()))


def scan(block: Token, source: SourceText, markdown: MarkdownIt) -> list[Token]:
    text = block.content
    trigger = _TRIGGER.search(text)
    if trigger is None:
        return [Token("text", "", 0, content=text)]
    state = InlineState(block, source, markdown)
    while trigger:
        position = trigger.start()
        if position > state.pos:
            state.append_pending(text[state.pos : position])
            state.pos = position
        for rule in _RULES[text[position]][1]:
            if rule(state):
                break
        else:
            state.append_pending(text[position])
            state.pos += 1
        trigger = _TRIGGER.search(text, state.pos)
    state.append_pending(text[state.pos :])
    return pair_up(state)
