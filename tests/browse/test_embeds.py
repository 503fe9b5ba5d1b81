from html.parser import HTMLParser

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support.site import build, configure, note, serving, write_memory

PLACES = (
    "![[guide]]\n\nBefore ![[guide#One]] after\n\n- ![[guide#Quoted]]\n\n> ![[guide#One]]\n\n"
    "| a |\n| - |\n| ![[guide#Deeper]] |\n\n## One\n\n## In ![[guide]]\n\n**![[guide]]**"
)
FILES = {
    "MEMORY.md": "![[guide#Two]]\n",
    "guide.md": note(
        "# Guide\n\nIntro.\n\n## One\n\nFirst [[leaf]].\n\n### Deeper\n\nInner.\n\n## Two\n\n"
        "> ## Quoted\n> Within.\n\nOutside.",
        name="Guide",
    ),
    "leaf.md": note("Leaf."),
    "sub/places.md": note(PLACES),
    "whole.md": note("![[guide]]"),
    "sections.md": note("![[guide#One]]\n![[guide#Two]]\n![[guide#Quoted]]"),
    "absent.md": note("![[guide#Nowhere]] ![[unwritten]]"),
    "ping.md": note("Ping ![[pong]]"),
    "pong.md": note("Pong ![[ping]]"),
    "own.md": note("![[#Part]]\n\n## Part\n\nAgain ![[#Part]]"),
    **{f"deep{n}.md": note(f"Level{n} ![[deep{n + 1}]]") for n in range(6)},
    **{f"wide{n}.md": note(f"![[wide{n + 1}]] " * 50) for n in range(4)},
    "many.md": note("![[leaf]] " * 21),
    "long.md": note("word " * 6000),
    "twice.md": note("![[long]] ![[long]] ![[leaf]]"),
    "secret.md": note("Zanzibar.", type="user"),
    "partly.md": note("Open.\n\n<!-- private -->\nQuokka.\n<!-- /private -->"),
    "shy.md": note("![[secret]]\n\n![[partly]]"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embeds")
    write_memory(folder, FILES)
    return build(folder, mount="")


def texts(soup, selector=".am-embed"):
    return [" ".join(tag.text.split()) for tag in soup.select(selector)]


def test_shows_in_place_and_leads_to_its_source(page, any_site):
    page.goto(any_site.url("on-call.md"))
    blocks = ["First:", "Rollback › Steps Undo the rollout. Detail Wait.", "Then rest."]
    expect(page.locator(".am-body > *")).to_have_text(blocks)
    page.locator(".am-embed__source a").click()
    expect(page).to_have_url(any_site.url("rollback.md") + "#steps")


def test_a_whole_memory_has_its_title_once(built):
    assert texts(built.memory("whole.md")) == [
        "Guide Intro. One First Leaf. Deeper Inner. Two Quoted Within. Outside."
    ]


def test_a_section_ends_at_its_rank_or_with_its_container(built):
    assert texts(built.memory("sections.md")) == [
        "Guide › One First Leaf. Deeper Inner.",
        "Guide › Two Quoted Within. Outside.",
        "Guide › Quoted Within.",
    ]
    assert texts(built.page("projects/shop/")) == ["Guide › Two Quoted Within. Outside."]


class Nesting(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = []

    def handle_starttag(self, tag, attrs):
        if "am-embed" in (dict(attrs).get("class") or "").split():
            assert self.open[-1] in ("div", "li", "td", "blockquote")
        if tag not in ("meta", "link", "input", "img", "br", "hr"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def test_html_is_valid_wherever_an_embed_stands(built):
    Nesting().feed((built.path / built.entry("sub/places.md")["url"] / "index.html").read_text())
    soup = built.memory("sub/places.md")
    ids = [tag["id"] for tag in soup.select("[id]")]
    assert len(ids) == len(set(ids))
    assert [len(soup.select(what)) for what in (".am-body", "h1", ".am-embed")] == [1, 1, 5]
    assert "" not in texts(soup, ".am-body p")
    assert built.dead_links() == []


@pytest.mark.parametrize(
    ("file", "embeds", "reason"),
    [
        ("absent.md", 0, "no such heading"),
        ("ping.md", 1, "it would repeat itself"),
        ("own.md", 2, "it would repeat itself"),
        ("deep0.md", 3, "nested too deeply"),
        ("many.md", 20, "too much for one page"),
        ("twice.md", 2, "too much for one page"),
    ],
)
def test_beyond_a_limit_it_is_a_link_that_says_why(built, file, embeds, reason):
    soup = built.memory(file)
    assert len(soup.select(".am-embed")) == embeds
    assert set(texts(soup, ".am-body .am-link + .am-flag")) == {f"not embedded: {reason}"}


def test_nested_embeds_share_the_limits_of_the_page(built):
    assert 3 < len(built.memory("wide0.md").select(".am-embed")) <= 20


def test_a_build_embeds_nothing_withheld(built):
    assert texts(built.memory("shy.md")) == ["Partly Open."]
    assert built.holding("Zanzibar") == built.holding("Quokka") == []


def test_the_local_view_marks_what_is_withheld(tmp_path):
    write_memory(tmp_path, {name: FILES[name] for name in ("secret.md", "partly.md", "shy.md")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        soup = BeautifulSoup(server.get("memory/projects/shop/shy/"), "html.parser")
    assert texts(soup) == [
        "Secret not published Zanzibar.",
        "Partly partly not published Open. private from here Quokka. private up to here",
    ]
    assert texts(soup, ".am-graph li") == ["Links to Secret not published", "Links to Partly"]
