"""Anchors, headings, footnotes, comments and sizes on real pages."""

import pytest
from playwright.sync_api import expect
from support.site import build, configure, note, serving, write_memory

FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(60))
NET = """## Node 20.1 vs 22.0

### Cache

Ports are fixed. ^ports

## CI/CD setup

### Cache

- one ^first
- two

| a |
| - |
| b |

^table
"""
HEADINGS = {
    "Node 20 1 vs 22 0": "node-201-vs-220",
    "ci cd SETUP": "cicd-setup",
    "Cache": "cache",
    "CI/CD setup#Cache": "cache-1",
    "Node 20 1 vs 22 0#Cache": "cache",
}


def hiding(lines):
    passage = "Hush.\n" * lines
    return note(f"One.\n\n<!-- private -->\n{passage}<!-- /private -->\n\n- a\n- [[gone]]")


FILES = {
    "MEMORY.md": f"# Index\n\n{FILLER}- [Net](net.md)\n- [Lost](net.md#Away)\n",
    "net.md": note(NET),
    "use.md": note("\n\n".join(f"[[net#{name}]]" for name in (*HEADINGS, "^ports", "Nowhere"))),
    "blocks.md": note("![[net#^ports]]\n\n![[net#^first]]\n\n![[net#^table]]\n\n![[notes]]"),
    "long.md": note(f"{FILLER}- fine\n- see [[unwritten]]\n\n{FILLER}"),
    "short.md": hiding(1),
    "tall.md": hiding(40),
    "notes.md": note("Claim.[^a]\n\n![[flow.png|300]] ![Flow|40x30](flow.png)\n\n[^a]: Source."),
    "flow.png": b"\x89PNG\r\n\x1a\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    write_memory(folder, FILES)
    return build(folder, config={"use_directory_urls": False}, mount="")


def body(built, file):
    return built.memory(file).select_one(".am-body")


def test_any_spelling_of_a_heading_reaches_it(built):
    *headings, block, nowhere = (a["href"].partition("#")[2] for a in body(built, "use.md")("a"))
    assert headings == list(HEADINGS.values())
    assert body(built, "net.md").find(id=block).text.startswith("Ports are fixed.")
    assert not nowhere


def test_a_named_block_is_embedded_alone(built):
    paragraph, item, table, _ = body(built, "blocks.md").select(".am-embed")
    assert paragraph.select("p")[1].text == "Ports are fixed."
    assert [li.text for li in item.select("ul > li")] == ["one"]
    assert [cell.text for cell in table.select("table th, table td")] == ["a", "b"]


def test_a_footnote_and_its_reference_lead_to_each_other(built):
    text = body(built, "notes.md")
    footnote = text.find(id=text.select_one("sup a")["href"][1:])
    assert "Source." in footnote.text
    assert text.find(id=footnote.a["href"][1:]).name == "sup"
    assert built.dead_links() == []


def test_a_size_is_a_width(built):
    images = body(built, "notes.md")("img")
    assert [(image["alt"], image["width"]) for image in images] == [("", "300"), ("Flow", "40")]


def test_anchors_tell_nothing_of_what_was_withheld(built):
    assert str(body(built, "short.md")) == str(body(built, "tall.md"))


@pytest.mark.parametrize(("finding", "line"), [("unwritten", "see unwritten"), ("Away", "Lost")])
def test_a_findings_link_lands_on_its_line(built, page, finding, line):
    page.goto((built.path / "health/index.html").as_uri())
    code = page.get_by_text(finding, exact=True)
    page.locator(".am-health li", has=code).locator(".am-row__title a").click()
    block = page.locator(".am-body :target")
    expect(block).to_have_text(line)
    expect(block).to_be_in_viewport()
    expect(block).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_notice_leads_to_the_line_on_disk(built):
    short = built.memory("short.md")
    link = short.select_one('.am-findings a[data-rule="unwritten-link"]')
    assert link.text == f"Show line {hiding(1).splitlines().index('- [[gone]]') + 1}"
    assert short.find(id=link["href"].partition("#")[2]).text == "gone"


def test_the_local_view_hides_comments_and_marks_private_passages(tmp_path, page):
    text = "A <!-- [[b]] --> word.\n\n<!-- one\n\ntwo -->\n\n"
    text += "<!-- private: x -->\nB\n<!-- end private -->"
    write_memory(tmp_path, {"a.md": note(text), "b.md": note(private="true")})
    configure(tmp_path, mount="")
    with serving(tmp_path) as server:
        page.goto(f"{server.url}projects/shop/a/")
        expect(page.locator(".am-body")).to_have_text(
            "A word. private from here B private up to here"
        )
        assert "[[b]]" not in server.get("projects/shop/a.md")
