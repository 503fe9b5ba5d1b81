import re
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
    assert [u for u in asked if "agent-memory/search" in u or "/search-" in u] == []
    page.click(".am-search-button")
    search.find("kelp")
    assert page.url == f"{url}memory/"
    page.get_by_role("link", name="Open as a page").click()
    expect(page).to_have_url(f"{url}memory/search/?q=kelp")


def test_a_hit_opens_at_its_passage(page, search, url):
    page.goto(url)
    opens_at_the_heron(page, search)


def opens_at_the_heron(page, search):
    page.set_viewport_size({"width": 360, "height": 500})
    open_first_hit(page, search, "heron")
    expect(page.locator(".am-passage")).to_contain_text("A heron.")
    page.wait_for_timeout(300)  # in which the theme could scroll away again
    top = page.evaluate("""() => {
        const range = new Range(), text = document.querySelector(".am-passage").firstChild;
        range.setStart(text, text.data.indexOf("heron"));
        range.setEnd(text, text.length);
        return range.getBoundingClientRect().top;
    }""")
    assert 50 < top < 450 and "#" not in page.url


@pytest.mark.parametrize("start", ["memory/", "memory/search/"])
def test_a_reload_and_back_keep_the_query_the_hits_and_the_scroll(page, search, url, start):
    page.set_viewport_size({"width": 900, "height": 500})
    page.goto(url + start)
    page.keyboard.press("Control+k")
    search.find("kelp")
    page.get_by_role("button", name="Show more").click()
    expect(search.hits).to_have_count(14)
    search.hits.last.scroll_into_view_if_needed()

    def is_as_it_was():
        expect(search.box).to_have_value("kelp")
        expect(search.hits).to_have_count(14)
        expect(search.hits.last).to_be_in_viewport()

    page.evaluate("new Promise(requestAnimationFrame)")
    page.reload()
    is_as_it_was()
    search.hits.last.click()
    expect(page.locator("h1")).to_contain_text("Kelp")
    expect(search.box).to_be_hidden()
    page.go_back()
    is_as_it_was()


def test_a_closed_dialog_stays_closed_and_a_link_can_open_it(page, search, url):
    page.goto(url)
    page.keyboard.press("Control+k")
    search.find("kelp")
    page.keyboard.press("Escape")
    page.reload()
    expect(search.box).to_be_hidden()
    link = '<a data-am-search href="memory/search/?q=otter&project=shop">Within</a>'
    page.locator("article").evaluate("(article, link) => article.innerHTML = link", link)
    page.get_by_text("Within").click()
    assert search.titles() == ["Prefer Vec<Row>"]


def test_a_preview_covers_no_other_hit(page, search, url):
    page.set_viewport_size({"width": 900, "height": 700})
    page.goto(f"{url}memory/search/?q=kelp")
    with page.expect_response("**/kelp-*/") as response:
        search.hits.first.hover()
    response.value.finished()
    page.wait_for_timeout(300)
    assert page.locator(".am-preview").count() == 0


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
        expect(page).to_have_url(re.compile(r"/pool\.html$"))

        expect(page.locator(".am-search-button")).to_have_text("Memory", use_inner_text=True)
        page.locator(".md-search__input").press_sequentially("heron")
        page.get_by_role("link", name="Search all of memory for “heron”").click()
        assert search.titles() == ["Long read"]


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
        on_page.click()
        expect(page.locator("h1")).to_contain_text("Seals")
        opens_at_the_heron(page, search)
        assert page.evaluate("window.sameDocument") and search.box.is_hidden()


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
