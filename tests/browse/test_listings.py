from playwright.sync_api import expect
from support.site import build


def test_a_tag_leads_to_its_listing_whatever_its_case(page, any_site):
    page.goto(any_site.url("deploys.md"))
    page.locator(".am-facts").get_by_role("link", name="#Release").click()
    expect(page.locator(".am-facts")).to_contain_text("2 memories in 1 project")
    assert "/memory/tags/release/" in page.url
    assert set(page.locator(".am-row__title a").all_text_contents()) == {"Deploys", "Rollback"}


def test_browse_leads_to_types_and_authors(page, site):
    page.goto(site.base + "memory/")
    for name, facts in (("Project", "5 memories in 2 projects"), ("Ann <Lee>", "2 memories in 1")):
        page.locator(".md-nav--primary").get_by_role("link", name="Browse").click()
        page.locator("article :is(.am-types, .am-chips)").get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
        expect(page.locator(".am-facts")).to_contain_text(facts)


def test_odd_values_get_safe_urls_and_every_link_leads_somewhere(any_site):
    tags = [path.name for path in (any_site.mount / "tags").iterdir() if path.is_dir()]
    assert sorted(tag.partition("--")[0] for tag in tags) == ["c", "release", "up"]
    assert not (any_site.mount / "types/user").exists()
    base = "/" + any_site.base.split("/", 3)[3]
    assert any_site.dead_links(base) == []


def test_a_long_listing_is_paged(large):
    urls = ["memory/types/project/", *(f"memory/types/project/page--{n}/" for n in (2, 3, 4))]
    pages = [[link.text for link in large.page(url).select(".am-row__title a")] for url in urls]
    assert [len(titles) for titles in pages] == [100, 100, 100, 10]
    assert len({title for titles in pages for title in titles}) == 310


def test_empty_states_say_what_to_do(tmp_path):
    (tmp_path / "projects").mkdir()
    built = build(tmp_path)
    assert [heading.text for heading in built.page("memory/browse/").select("h2")] == ["Types"]
    routes = ("browse", "tags", "authors")
    types, tags, authors = (built.page(f"memory/{r}/").select_one(".am-empty") for r in routes)
    assert "Ask an agent" in types.text
    assert "tags: [" in tags.text
    assert "mkdocs.yml" in authors.text
    assert "Ask an agent" in built.page("memory/graph/").select_one(".am-empty").text
