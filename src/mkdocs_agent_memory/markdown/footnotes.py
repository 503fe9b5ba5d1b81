"""Read footnotes with mdit-py-plugins. Each stays where it is written, so lines stay in order."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref

from mkdocs_agent_memory.markdown.inline.state import InlineState

# The plugin's rule would search the rest of the block from each `[^`.
_REFERENCE = re.compile(r"\[\^[^\s\[\]]++\]")


def use_footnotes(markdown: MarkdownIt) -> None:
    markdown.use(footnote_plugin, inline=False, move_to_end=False)  # `^[a-z]` is no footnote
    markdown.disable("footnote_ref")  # the scanner tries it at `[` only
    markdown.core.ruler.push("footnote_numbers", _number)


def reference(state: InlineState) -> bool:
    match = _REFERENCE.match(state.src, state.pos)
    if not match or not footnote_ref(state, False):
        return False
    state.tokens[-1].content = match[0]  # as it reads in a link's label
    return True


def _number(state: StateCore) -> None:
    """Number each footnote, with 0 if nothing refers to it or if it repeats a label."""
    ids = state.env.get("footnotes", {}).get("refs")
    for token in state.tokens if "footnotes" in state.env else ():
        if token.type == "footnote_reference_open":
            token.meta["number"] = ids.pop(f":{token.meta['label']}", -1) + 1
