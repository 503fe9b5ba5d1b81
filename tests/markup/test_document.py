import pytest

from mkdocs_agent_memory.core.document import CodeSpan, Heading
from mkdocs_agent_memory.markdown import heading_id, parse, parse_inline
from mkdocs_agent_memory.markdown.html import MAX_DOCUMENT, MAX_FENCE, MAX_LINE


def test_plain_text_is_cut_at_links_and_ends_each_block():
    document = parse("# A &amp; b\n\nc *d*\n[e](f.md) <g>\n\n- h\n\n```\ni\nj\n```")
    assert document.plain == ("A & b\nc d ", " <g>\nh\ni\nj\n")


def test_a_link_knows_its_line():
    text = "a\n[[p]]\n\n- [[i]]\n  - b\n    [[n]]\n\n\nx|y\n-|-\n[[r]]|z\n\n[[h]]\n==\n[d]: d"
    assert [(link.target, link.line) for link in parse(text).links] == [
        ("p", 1),
        ("i", 3),
        ("n", 5),
        ("r", 10),
        ("h", 12),
        ("d", 14),
    ]


def test_headings_and_code_spans_are_listed():
    document = parse("a\n`b`\n\n## See [[x]] and [`y`](z.md)")
    assert document.headings == (Heading(2, "see-x-and-y", "See x and y", 3),)
    assert document.code == (CodeSpan("b", 1), CodeSpan("y", 3))


def test_inline_text_has_no_blocks():
    document = parse_inline("# Vec<Row>\n\n  - [[a]] *b*")
    assert document.html == ("# Vec&lt;Row&gt;\n\n- ", " <em>b</em>")
    (link,) = document.links
    assert (link.start, link.end, link.line) == (16, 21, 2)


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Roll back, v1.2 & more", "roll-back-v12--more"),
        ("De\u0301ploiement", "déploiement"),
        ("हिन्दी", "हिन्दी"),
        ("🎉", "section"),
        ("AM body", "section-am-body"),
        ("__drawer", "section-__drawer"),
    ],
)
def test_heading_id(text, slug):
    assert heading_id(text) == heading_id(slug) == slug


@pytest.mark.parametrize("code", ["1" * (MAX_LINE + 1), "1\n" * MAX_FENCE], ids=["wide", "long"])
def test_large_fences_are_not_highlighted(code):
    assert "<span" not in parse(f"```python\n{code}\n```").html[0]


def test_a_document_has_a_budget_for_highlighting():
    fence = "```python\n" + ("#" * 99 + "\n") * 10 + "```\n"
    blocks = parse(fence * 50).html[0].split("<pre>")
    assert sum("<span" in block for block in blocks) == MAX_DOCUMENT // 1000


@pytest.mark.parametrize("marker", [">", "- ", "> 1. ", "[", "![", "<details>", "**Why:**\n- "])
def test_text_beyond_the_nesting_limit_stays(marker):
    document = parse(marker * 2000 + "deep [[a]]")
    assert "deep" in document.plain[0]
    assert [link.target for link in document.links] == ["a"]


@pytest.mark.parametrize(
    "text",
    [
        "[a]: https://" + "b" * 5000 + "\n\n" + "[a] " * 2000,
        "|a" * 2000 + "\n" + "|-" * 2000 + "\n" + "a\n" * 2000,
    ],
    ids=["long definition", "short rows"],
)
def test_output_grows_in_line_with_input(text):
    assert len(parse(text).html[0]) < 20 * len(text)


def test_deep_emphasis_is_flattened():
    assert parse("*" * 2000 + "a" + "*" * 2000).html[0].count("<strong>") == 32


def test_quotes_continue_lazily_until_that_has_been_abused():
    lazy = "> a\nb"
    assert "<p>a\nb</p>" in parse(lazy).html[0]
    assert "<p>a\nb</p>" not in parse("> # h\nc\n\n" * 20 + lazy).html[0]
