import shutil

import pytest
from playwright.sync_api import expect
from support.browser import hosted


def open_first_hit(page, search, query):
    page.keyboard.press("Control+k")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(search.box).to_be_hidden(timeout=15_000)


def test_keys(page, search, url):
    page.goto(url)
    page.keyboard.press("/")
    page.keyboard.type("walrus")
    search.titles()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(search.hits.nth(1)).to_be_focused()
    page.keyboard.press("Backspace")
    expect(search.box).to_have_value("walru")
    page.keyboard.press("Escape")
    expect(search.box).to_be_hidden()
    open_first_hit(page, search, "heron")
    expect(page.locator("h1")).to_contain_text("Long read")


def test_nothing_heavy_loads_before_first_use(page, search, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{url}memory/", wait_until="networkidle")
    assert [u for u in asked if "pagefind" in u or "/search-" in u] == []
    page.click(".am-search-button")
    search.find("kelp")
    assert page.url == f"{url}memory/"
    page.get_by_role("link", name="Open as a page").click()
    expect(page).to_have_url(f"{url}memory/search/?q=kelp")


def test_on_a_phone(page, search, url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{url}memory/")
    page.click(".am-search-button")
    assert search.find("token.py") == ["Connection limits"]
    assert page.locator("dialog.am-search").evaluate("d => d.scrollWidth") == 360
    page.get_by_role("button", name="Close").click()
    expect(search.box).to_be_hidden()


def test_a_host_keeps_its_own_search_and_slash(page, search, build_site):
    with hosted(build_site(plugins=["search"], use_directory_urls=False)) as address:
        page.goto(f"{address}eng/")
        page.keyboard.press("/")
        expect(page.locator(".md-search__input")).to_be_focused()
        open_first_hit(page, search, "evictAll")
        expect(page.locator("h1")).to_contain_text("Connection limits")
        assert page.url.endswith("/pool.html")


def test_instant_navigation(page, search, build_site, tmp_path):
    theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
    with hosted(tmp_path) as address:
        built = build_site(theme=theme, site_url=f"{address}eng/")
        shutil.copytree(built / "eng", tmp_path / "eng")
        page.goto(f"{address}eng/", wait_until="networkidle")
        page.evaluate("window.sameDocument = true")
        for query, title in (("evictAll", "Connection limits"), ("heron", "Long read")):
            open_first_hit(page, search, query)
            expect(page.locator("h1")).to_contain_text(title)
        page.keyboard.press("Control+k")
        search.find("tusks")
        page.get_by_role("link", name="Open as a page").click()
        on_page = page.locator(".am-search--page .am-result__title")
        expect(on_page).to_have_text(["Tusks", "Walrus rules"])
        page.fill(".am-search--page input", "seals")
        on_page.get_by_text("Seals").click()
        expect(page.locator("h1")).to_contain_text("Seals")
        page.go_back()
        expect(on_page).to_have_text(["Seals"])
        assert page.evaluate("window.sameDocument")


def test_the_built_in_theme(page, search, build_site):
    theme = {"name": "mkdocs", "highlightjs": False}
    # This theme's own script fails without the search plugin.
    with hosted(build_site(theme=theme, plugins=["search"])) as address:
        page.goto(f"{address}eng/")
        open_first_hit(page, search, "pool_max_idle")
        expect(page.locator("h1")).to_contain_text("Connection limits")


@pytest.mark.parametrize("path", ["index.html", "memory/search/index.html"])
def test_from_a_file_it_says_why_it_cannot_work(page, search, host, path):
    page.goto((host / "eng" / path).as_uri())
    page.keyboard.press("Control+k")
    expect(search.status).to_contain_text("Search needs a web server")
