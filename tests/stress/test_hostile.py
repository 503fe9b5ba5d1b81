"""What the worst input of benchmarks/stress.py gives."""

import pytest

from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.markdown import parse
from mkdocs_agent_memory.markdown.blocks import limits
from mkdocs_agent_memory.privacy.passages import comments, private_passages
from mkdocs_agent_memory.sources.frontmatter import split
from stress import invariants


@pytest.mark.parametrize(
    "line", ["- [[a]]\n", "|[[a]]|b|\n", "> - > [[a]]\n", "1. b\n\n\t[[a]]\n\n", "# [[a]]\n \n"]
)
def test_past_the_limit_on_blocks_no_text_or_link_is_lost(monkeypatch, line):
    text = "|a|b|\n|-|-|\n" + line * 30 + "\nThe end.\n\xa0\n\n"
    for tokens in range(40, 60):
        monkeypatch.setattr(limits, "MAX_TOKENS", tokens)
        invariants.wiki_links(text)
        document = parse(text)
        assert len(document.links) == 30
        assert "The end." in document.plain[-1]
        assert "".join(document.html).count("</") < tokens


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <!-- private: " + "-" * 200_000, None),
        ("a <!-- private: b -- c --->d<!-- /private -->e", "a e"),
        ("a <!-- private:->b", "a "),
        ("~~~a\n" * 50_000 + "<!-- b -->c", "~~~a\n" * 50_000 + "c"),
        ("````\n<!-- a -->\n```\n~~~~\n", "````\n```\n~~~~\n"),
        ("````\n```\n<!-- a -->\n`````\n", None),
    ],
    ids=range(6),
)
def test_markers_and_fences(text, kept):
    edits = private_passages(text) or comments(text.removeprefix("a <!-- private:"))
    assert Text.of(text).edit(edits).value == (kept or text)


def test_thousands_of_frontmatter_problems_are_counted_not_listed():
    fields, _ = split("---\n" + "k: v\n" * 5000 + "private: true\n---\nText.")
    assert len(fields.problems) == 21
    assert fields.problems[-1] == (23, "4,979 more problems start here")
    assert True in fields.every("private")
