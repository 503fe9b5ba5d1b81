"""As one section of another site, and beside other plugins."""

import json

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, commit, configure, note, serving, write, write_memory

MEMORY = {
    "MEMORY.md": "- [Prefer Vec<Row>](rows.md)\n",
    "rows.md": note("BODYWORD {{ user }} {% oops", description="Rows {{ x }}", tags="[db]"),
}
DOCS = {
    "docs/index.md": "# Home\n\n[Memory](memory/index.md), [rows](memory/projects/shop/rows.md)",
    "docs/guide.md": "# Guide\n\nHOSTWORD",
}


@pytest.fixture
def folder(tmp_path):
    write_memory(tmp_path, MEMORY)
    return write(tmp_path, DOCS)


def top_level(page):
    items = page.select(".md-nav--primary > ul > li")
    return [item.select_one(".md-ellipsis").text.strip() for item in items]


@pytest.mark.parametrize(
    ("nav", "expected"),
    [
        (None, ["Home", "Guide", "Memory"]),
        (["index.md", "guide.md"], ["Home", "Guide", "Memory"]),
        (["index.md", {"Notes": "memory/index.md"}, "guide.md"], ["Home", "Notes", "Guide"]),
        (["index.md", {"More": ["guide.md", "memory/index.md"]}], ["Home", "More"]),
    ],
)
def test_the_hosts_nav_gains_one_section(folder, nav, expected):
    site = build(folder, config={"nav": nav})
    assert top_level(site.page("guide/")) == top_level(site.memory("rows.md")) == expected
    assert "Prefer" not in site.page("guide/").text
    assert site.dead_links() == []


def test_the_hosts_search_gets_titles_and_descriptions_only(folder, page):
    site = build(folder, plugins=["search"])
    entries = json.loads((site.path / "search/search_index.json").read_bytes())["docs"]
    (ours,) = [entry for entry in entries if entry["location"] == site.entry("rows.md")["url"]]
    assert (ours["title"], ours["text"]) == ("Prefer Vec&lt;Row&gt;", "<p>Rows {{ x }}</p>")
    with hosted(site.path) as url:
        page.goto(url + "guide/")
        page.keyboard.press("/")
        page.locator(".md-search__input:focus").press_sequentially("HOSTWORD")
        expect(page.locator(".md-search-result__link").first).to_contain_text("Guide")


@pytest.mark.parametrize("plugin", ["git-revision-date-localized", "macros", "tags", "minify"])
def test_beside_another_plugin(folder, plugin):
    commit(folder)
    options = {"minify_html": True} if plugin == "minify" else {}
    page = build(folder, plugins=["search", {plugin: options}]).memory("rows.md")
    assert page.h1.text == "Prefer Vec<Row>"
    assert page.select_one(".am-body").text.strip() == "BODYWORD {{ user }} {% oops"
    assert page.select("header .am-search-button")


def i18n(structure):
    languages = [{"locale": "en", "name": "E", "default": True}, {"locale": "de", "name": "D"}]
    return {"i18n": {"docs_structure": structure, "languages": languages}}


@pytest.mark.parametrize(
    ("structure", "english", "german"),
    [("suffix", "index.md", "index.de.md"), ("folder", "en/index.md", "de/index.md")],
)
def test_every_language_leads_to_one_copy_of_the_memory(tmp_path, structure, english, german):
    write_memory(tmp_path, MEMORY)
    link = f"[rows]({'../' * english.count('/')}memory/projects/shop/rows.md)"
    write(tmp_path / "docs", {english: f"# Home\n\n{link}", german: f"# Start\n\n{link}"})
    site = build(tmp_path, plugins=["search", i18n(structure)])
    assert top_level(site.page("")) == top_level(site.memory("rows.md")) == ["Home", "Memory"]
    assert top_level(site.page("de/")) == ["Start", "Memory"]
    assert not (site.path / "de/memory").exists()
    assert site.log.count("Published 1 memory") == 1
    assert site.dead_links() == []


def test_several_languages_under_serve(folder):
    configure(folder, plugins=[i18n("suffix")])
    with serving(folder) as server:
        assert 'href="../memory/"' in server.get("de/")
        assert "BODYWORD" in server.get("memory/projects/shop/rows/")
        assert "BODYWORD" in server.get("memory/projects/shop/rows.md")


def test_another_plugin_finds_our_pages_among_the_files(folder):
    hook = "def on_files(files, config):\n    assert 'memory/index.md' in files.src_uris\n"
    write(folder, {"hook.py": hook})
    assert build(folder, config={"hooks": ["hook.py"]}).files() == {"rows.md"}


@pytest.mark.parametrize("directories", [True, False])
def test_under_a_sub_path(folder, directories):
    config = {"site_url": "https://example.com/eng/", "use_directory_urls": directories}
    site = build(folder, config=config)
    assert site.dead_links("/eng/") == []
    assert all(site.page(url).select("header .am-search-button") for url in ("", "404.html"))


def test_a_themes_overrides_apply(folder):
    block = "{% block announce %}On {{ page.title }}{% if 'Row' in page.title %}!{% endif %}"
    write(folder, {"overrides/main.html": '{% extends "base.html" %}' + block + "{% endblock %}"})
    site = build(folder, config={"theme": {"name": "material", "custom_dir": "overrides"}})
    assert site.memory("rows.md").select_one(".md-banner").text.strip() == "On Prefer Vec<Row>!"


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs"])
def test_with_a_built_in_theme(folder, page, theme):
    site = build(folder, config={"theme": {"name": theme}}, plugins=["search"])
    assert site.dead_links() == []
    with hosted(site.path) as url:
        page.goto(url)
        page.locator(".am-search-button").click()
        page.locator("dialog input").fill("BODYWORD")
        page.locator("a.am-result", has=page.locator("mark")).click()
        assert page.locator("h1.am-title").inner_text() == "Prefer Vec<Row>"


@pytest.mark.parametrize("source", ["docs/projects", "docs/memory"])
def test_memory_under_docs_dir_does_not_go_out_raw(tmp_path, source):
    files = {"index.md": note(), "me.md": note("RAWMARK", type="user"), "dump.sql": "RAWMARK"}
    if source == "docs/projects":
        write_memory(tmp_path / "docs", {**files, "../talk.jsonl": "RAWMARK"})
    else:
        write(tmp_path / source, files)
    site = build(tmp_path, sources=[source], plugins=["search"])
    assert site.files() == {"index.md"}
    assert site.holding("RAWMARK") == []
