import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mkdocs_agent_memory.markdown import parse, parse_inline

PREFIXES = ["", "", "> ", ">\t", "- ", "-\t", "1. ", "  ", "\t", "# ", "- [ ] ", "**Why:** ", "| "]
PREFIXES += ["[^n]: "]
LINES = ["", "-|-", "---", "===", "```", "```py", "[!NOTE]", "[r]: r.md", "[r]:", "\f", "\xa0"]
LINES += ["[!tip]- [[w@]]", "<!--", "--> [[w@]]", "<!-- private", "^b"]
LINKS = ["[[w@]]", "[[w@|l]]", "![[w@\\|l]]", "[l](w@)", "![l](w@)", "`w@.md`", "[l\nm](w@)"]
NOISE = [
    *'[]()*_`\\|<>!#"\t a\u05d0',
    *["**", "~~", " | ", "[r]", "&#0;", "&lt;", "‹masked›", "https://e.org", "](//e.org)", "<br>"],
    *["<u>", "</u>", "<details>", "</details>", "<summary>", "</summary>", "<script>"],
    *["[^n]", "<!--", "-->", "注", "：", " #12", " ^b"],
]
TAGS = re.compile(
    "p|h[1-6]|ul|ol|li|blockquote|div|pre|code|span|table|thead|tbody|tr|th|td|a|em|strong|s|u"
    "|sup|label|details|summary|br|hr|input"
)
ATTRIBUTES = re.compile(
    "class|id|dir|href|rel|title|start|style|colspan|type|disabled|aria-label|open"
)


def joined(parts, size):
    return st.lists(st.sampled_from(parts), max_size=size).map("".join)


def documents(prefixes, lines, words):
    line = st.tuples(joined(prefixes, 3), st.sampled_from(lines) | joined(words, 8)).map("".join)
    return st.lists(line, max_size=8).map("\n".join)


def numbered(text):
    """Give each link its own target, so that one cannot pass for another."""
    numbers = iter(range(len(text)))
    return re.sub("@", lambda _: f"{next(numbers)}x", text)


TEXTS = documents(PREFIXES, LINES, LINKS * 2 + NOISE).map(numbered)


class Checker(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = []
        self.holes = 0

    def handle_starttag(self, tag, attrs):
        if tag == "hole":
            assert not {"a", "pre", "code"} & set(self.open)
            self.holes += 1
            return
        assert TAGS.fullmatch(tag)
        assert all(ATTRIBUTES.fullmatch(name) for name, _ in attrs)
        assert tag != "a" or "a" not in self.open
        assert tag not in ("details", "summary", "div", "p", "ul") or "p" not in self.open
        if tag not in ("br", "hr", "input"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


@given(TEXTS, st.sampled_from([parse, parse_inline]))
def test_offsets_are_exact(text, parser):
    position = 0
    for link in parser(text).links:
        assert position <= link.start < link.end
        position = link.end
        assert link.line == text.count("\n", 0, link.start)
        written = text[link.start : link.end]
        shape = {
            "wiki": r"\[\[.*\]\]",
            "embed": r"!\[\[.*\]\]",
            "markdown": r"\[.*[\])]",
            "image": r"!\[.*[\])]",
            "definition": r"\[.*\]:.*[^ \t\n]",
            "code": r"`.*`|[\w./-]+\.md",
        }[link.kind]
        assert re.fullmatch(shape, written, re.DOTALL)
        is_reference = link.kind in ("markdown", "image") and written.endswith("]")
        if not is_reference:
            assert all(name in written for name in re.findall(r"w\d+x", link.target))


@given(documents(PREFIXES, ["", "-|-", "==="], [" [[w@|l]] ", " [l](w@) ", " | ", "\t", "a"]))
def test_each_link_is_found_as_written_or_shown_as_code(text):
    text = numbered(text)
    document = parse(text)
    found = [text[link.start : link.end] for link in document.links]
    code = "".join(re.findall("<pre>.*?</pre>", "".join(document.html), re.DOTALL))
    written = re.findall(r"\[\[w\d+x\|l\]\]|\[l\]\(w\d+x\)", text)
    assert found == [link for link in written if link not in code]


@given(TEXTS | st.text(st.characters(exclude_characters="\0")))
def test_html_is_safe_and_well_nested(text):
    for document in (parse(text), parse_inline(text)):
        checker = Checker()
        checker.feed("<hole>".join(document.html))
        for link in document.links:
            checker.feed(f"<a>{link.label_html}</a>")
        assert not checker.open
        assert checker.holes == len(document.links) == len(document.plain) - 1


@given(
    documents(
        ["", "> ", "- ", "1. ", "  ", "\t", "# "],
        ["", "---", "==="],
        [
            *[" *a ", " a* ", " _a ", " a_ ", " **a b** ", " ***a*** "],  # marks around words
            *["~~", " ", "a", " \\* ", "&amp;", "[b", "](//e.org)", "`d`"],
        ],
    )
)
def test_commonmark_agrees_with_markdown_it(text):
    def normal(html):
        return re.sub(r'\n| (id|rel|class)="[^"]*"|</?div[^>]*>', "", html)

    stock = MarkdownIt("js-default").render(text + "\n")
    assert normal(parse(text + "\n").html[0]) == normal(stock)
