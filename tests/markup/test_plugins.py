"""A plugin for markdown-it-py needs one `use` and nothing else."""

import pytest
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.superscript import superscript_plugin

from mkdocs_agent_memory.markdown import parse
from mkdocs_agent_memory.markdown.parser import grammar


def test_a_block_rule_ends_a_paragraph_and_holds_our_links():
    text = "Before\n::: aside\nSee [[ports]].\n:::\n"
    document = parse(text, grammar().use(container_plugin, "aside"))
    assert document.html == ('<p>Before</p>\n<div class="aside">\n<p>See ', ".</p>\n</div>\n")
    (link,) = document.links
    assert text[link.start : link.end] == "[[ports]]"
    assert "::: aside" in parse(text).html[0]


@pytest.mark.parametrize(
    ("plugin", "text", "html"),
    [
        (superscript_plugin, "*2^10^* a-b", "<em>2<sup>10</sup></em> a-b"),
        (dollarmath_plugin, "$a<b$ c: d", '<span class="math inline">a&lt;b</span> c: d'),
    ],
)
def test_an_inline_rule(plugin, text, html):
    assert parse(text, grammar().use(plugin)).html == (f"<p>{html}</p>\n",)
