from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, configure, note, serving, write_memory


def test_it_offers_the_project_and_a_search(page, any_site):
    missing = any_site.base + "memory/projects/shop/old/rollback-steps/"
    page.goto(missing)
    page.locator(".am-not-found").get_by_role("link", name="shop").click()
    expect(page.locator("h1")).to_have_text("shop")
    page.goto(missing)
    expect(page.locator(".am-not-found [name=project]")).to_have_value("shop")
    expect(page.locator(".am-not-found [name=q]")).to_have_value("rollback steps")
    page.locator(".am-not-found button").click()
    expect(page.locator("a.am-result").first).to_contain_text("Rollback")


def test_it_names_no_project_that_the_site_lacks(page, site):
    page.goto(site.base + "memory/projects/%3Cb%3E/%E0/", wait_until="networkidle")
    expect(page.locator(".am-not-found a")).to_have_text(["All projects"])


def test_it_finds_its_sub_path_without_site_url(page, tmp_path):
    write_memory(tmp_path / "team", {"a.md": note()})
    build(tmp_path / "team")
    with hosted(tmp_path) as base:
        page.goto(base + "team/site/memory/projects/shop/gone/")
        link = page.locator(".am-not-found").get_by_role("link", name="shop")
        expect(link).to_be_visible()
        expect(page.locator(".md-header")).to_have_css("position", "sticky")
        link.click()
        expect(page.locator("h1")).to_have_text("shop")


def test_under_serve_it_gives_way_to_the_page_once_that_exists(page, tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    with serving(tmp_path) as server:
        page.goto(server.url + "memory/projects/shop/later/")
        expect(page.locator(".am-not-found")).to_be_visible()
        write_memory(tmp_path, {"later.md": note(name="Here now")})
        expect(page.locator("h1")).to_have_text("Here now", timeout=60_000)
