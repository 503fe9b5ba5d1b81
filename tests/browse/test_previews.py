from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, note, write_memory

SECTION = ".am-body a[href$='#steps']"
LONGER_THAN_THE_DELAY = 700


def whole(page):
    return page.locator(".am-body").get_by_role("link", name="Rollback", exact=True)


def test_hover_shows_the_memory_and_its_links_work(page, any_site):
    page.goto(any_site.url("invoices.md"))
    page.locator(".am-body a").hover()
    preview = page.get_by_role("tooltip")
    expect(preview).to_contain_text("Ship on green.")
    assert preview.locator(".am-preview__facts > *").all_text_contents()[:2] == ["Project", "shop"]
    expect(page.locator(".am-body")).to_have_count(1)
    preview.get_by_role("link", name="Rollback", exact=True).click()
    expect(page).to_have_url(any_site.url("rollback.md"))
    expect(preview).to_have_count(0)
    page.locator(".am-body a").hover()
    expect(preview).to_contain_text("Ship on green.")
    page.locator("h1").hover()
    expect(preview).to_have_count(0)


def test_focus_shows_the_section_and_escape_closes_it(page, site):
    page.goto(site.url("deploys.md"))
    whole(page).focus()
    page.keyboard.press("Shift+Tab")
    text = page.locator(".am-preview__text > *")
    expect(text).to_have_text(["Steps", "Undo the rollout.", "Detail", "Wait."])
    expect(page.locator(SECTION)).to_have_attribute("aria-describedby", "am-preview")
    page.keyboard.press("Escape")
    expect(text).to_have_count(0)
    expect(page.locator(SECTION)).to_be_focused()


def test_a_title_stays_text(page, site):
    page.goto(site.url("deploys.md"))
    page.locator(".am-body a[href*='odd']").hover()
    expect(page.locator(".am-preview__title")).to_have_text(site.odd_title)


def test_covers_the_sidebar_a_host_page_and_the_graph(page, site):
    for url, link, title in (
        (site.url("deploys.md"), ".md-nav--primary a[href*='webhooks']", "Webhooks"),
        (site.base, "article a[href*='rollback']", "Rollback"),
        (site.url("deploys.md"), ".am-node[href*='rollback']", "Rollback"),
    ):
        page.goto(url)
        page.locator(link).hover()
        expect(page.locator(".am-preview__title")).to_have_text(title)


def test_covers_search_hits_and_takes_the_first_escape(page, site):
    page.goto(site.base + "memory/")
    page.keyboard.press("Control+k")
    page.keyboard.type("rollout")
    page.locator("a.am-result[href*='rollback']").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Opening words")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)
    expect(page.locator("dialog")).to_be_visible()


def test_is_quiet_when_the_page_cannot_be_had(page, site):
    page.goto(site.url("deploys.md"))
    page.route("**/rollback/", lambda route: route.fulfill(status=404))
    with page.expect_response("**/rollback/"):
        whole(page).hover()
    page.unroute("**/rollback/")
    page.locator("h1").hover()
    expect(page.get_by_role("tooltip")).to_have_count(0)
    whole(page).hover()
    expect(page.get_by_role("tooltip")).to_be_visible()


def test_is_quiet_from_a_file_url(page, sites):
    said = []
    page.on("console", lambda message: said.append(message.text))
    page.goto((sites["flat"].mount / "projects/shop/deploys.html").as_uri())
    whole(page).hover()
    page.wait_for_timeout(LONGER_THAN_THE_DELAY)
    assert (page.get_by_role("tooltip").count(), said) == (0, [])


def test_a_tap_just_follows_the_link(phone, site):
    phone.goto(site.url("deploys.md"))
    whole(phone).dispatch_event("pointerover", {"pointerType": "touch"})
    phone.wait_for_timeout(LONGER_THAN_THE_DELAY)
    assert phone.get_by_role("tooltip").count() == 0
    whole(phone).tap()
    expect(phone.locator("h1")).to_have_text("Rollback")


def test_a_superseded_memory_says_so(page, tmp_path):
    files = {"a.md": note("[[old]]"), "old.md": note(superseded_by="new.md"), "new.md": note()}
    write_memory(tmp_path, files)
    with hosted(build(tmp_path).path) as base:
        page.goto(base + "memory/projects/shop/a/")
        page.locator(".am-body a").hover()
        expect(page.get_by_role("tooltip")).to_contain_text("Superseded.")
        page.get_by_role("tooltip").get_by_role("link", name="New").click()
        expect(page.locator("h1")).to_have_text("New")
