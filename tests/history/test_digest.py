"""The digest in a browser: ranges, net diffs, marks, and the reviewer's place."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, commit, note, write, write_memory

ROWS = ".am-change"
STATUS = ".am-changes__progress strong"
DIFFS = {"history": {"publish_diffs": True}}
TOPICS = [f"{a}{b}ing {b}{a}ton" for a in ("ba", "ko", "mi", "tu", "ze") for b in "dfglnrs"]
STORY = "\n".join(f"Step {number} of the story is told here." for number in range(40))


def row(page, title):
    return page.locator(ROWS).filter(has=page.locator(".am-change__head", has_text=title))


def heads(page):
    return page.locator(".am-change__head")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digest")
    files = {f"m{number:02}.md": f"{TOPICS[number // 2]} {number}." for number in range(70)}
    files |= {"ttl.md": "Wait 10 seconds.", "gone.md": "Brief.", "back.md": "Use red."}
    memory = write_memory(folder, files)
    commit(folder, date="2026-01-05T10:00:00Z")
    write(memory, {"ttl.md": "Wait 20 seconds."})
    commit(folder, date="2026-02-20T10:00:00Z")
    write(memory, {"ttl.md": "Wait 30 seconds.", "back.md": "Use blue.", "story.md": "<b>Once."})
    commit(folder, date="2026-03-03T10:00:00Z", author="Bo")
    write(memory, {"ttl.md": "Wait 40 seconds.", "back.md": "Use red."})
    write(memory, {"story.md": f"<b>Once.\n\n{STORY} See [[nowhere]]."})
    (memory / "gone.md").unlink()
    commit(folder, date="2026-03-04T19:30:00-08:00")
    theme = {"name": "material", "features": ["navigation.instant"]}
    with hosted(folder) as base:
        build(folder, **DIFFS).path.rename(folder / "plain")
        build(folder, config={"theme": theme, "site_url": f"{base}site/"}, **DIFFS)
        yield lambda site="plain": f"{base}{site}/memory/changes/"


def test_a_range_has_one_net_diff_for_each_memory(url, page):
    page.clock.set_fixed_time(datetime(2026, 3, 6, tzinfo=UTC))
    page.goto(f"{url()}?range=7d")
    expect(heads(page)).to_have_text(["Changed Back", "Deleted Gone", "Added Story", "Changed Ttl"])
    expect(row(page, "Ttl").locator("del, ins")).to_have_text(["20", "40"])
    expect(row(page, "Ttl")).to_contain_text("Ann, Bo")
    expect(row(page, "Back")).to_contain_text("changed back")
    page.get_by_label("Range").select_option("30d")
    expect(row(page, "Ttl").locator("del, ins")).to_have_text(["10", "40"])
    page.get_by_label("Range").select_option("dates")
    page.get_by_label("From").fill("2026-02-01")
    page.get_by_label("To", exact=True).fill("2026-03-03")
    page.get_by_label("Kind").select_option("changed")
    page.reload()
    expect(heads(page)).to_have_text(["Changed Back", "Changed Ttl"])
    expect(row(page, "Ttl").locator("del, ins")).to_have_text(["10", "30"])

    # A mark on an earlier state leaves the rest to review.
    page.get_by_label("From").fill("2026-01-01")
    page.get_by_label("Kind").select_option("")
    row(page, "Added Ttl").get_by_role("button", name="Mark reviewed").click()
    page.get_by_label("Range").select_option("review")
    expect(row(page, "Ttl").locator("del, ins")).to_have_text(["30", "40"])


def test_a_mark_in_a_range_covers_only_what_the_range_shows(url, page):
    def click(query, label):
        page.goto(f"{url()}?{query}")
        row(page, "Ttl").get_by_role("button", name=label).click()
        page.reload()

    click("from=2026-03-01", "Mark reviewed")
    expect(row(page, "Ttl").get_by_role("button", name="✓ Reviewed")).to_be_visible()
    page.goto(url())
    expect(row(page, "Added Ttl").locator(".am-diff")).to_have_text("Wait 20 seconds.")
    click("to=2026-02-28&type=untyped&author=Ann", "Mark reviewed")
    page.goto(url())
    expect(page.locator(STATUS)).to_have_text("73 to review.")

    click("from=2026-02-01&to=2026-02-28", "✓ Reviewed")
    page.goto(url())
    expect(row(page, "Ttl").locator("del, ins")).to_have_text(["10", "20"])


def test_a_kind_and_an_author_are_of_the_same_change(url, page):
    page.goto(f"{url()}?range=all&author=Bo")
    expect(heads(page)).to_have_text(["Added Back", "Added Story", "Added Ttl"])
    page.get_by_label("Kind").select_option("added")
    expect(heads(page)).to_have_text(["Added Story"])


def test_a_new_or_deleted_memory_is_rendered(tmp_path, page):
    text = (
        '## Steps\n\n- Be **bold**, see [[b]]\n- <script>x</script> `<a href="x" id="y">`\n\n'
        '[Out](https://example.com/ "a id=") " onclick="x'
    )
    memory = write_memory(tmp_path, {"a.md": note(text, description="Use `make`"), "b.md": "B"})
    write(memory, {"gone.md": "Was *here*, with [[b]]."})
    commit(tmp_path)
    (memory / "gone.md").unlink()
    commit(tmp_path, date="2026-03-05T10:00:00Z")
    site = build(tmp_path, **DIFFS)
    assert site.dead_links() == []
    plain = site.page("memory/changes/").select_one(".am-whole:has(strong)")
    assert plain.select("code")[1].text == '<a href="x" id="y">'
    assert plain.a["href"] == "https://example.com/"

    page.goto(f"{site.mount.as_uri()}/changes/index.html")
    expect(page.locator(f"{ROWS}[data-am-key='shop/gone'] em")).to_have_text("here")
    new = page.locator(f"{ROWS}[data-am-key='shop/a'] .am-diff")
    expect(new.locator("p").first).to_have_text("Use make")
    expect(new.locator("li")).to_have_text(
        ["Be bold, see B", '<script>x</script> <a href="x" id="y">']
    )
    expect(new.locator("script, h2, [id], [onclick]")).to_have_count(0)
    link = new.get_by_role("link", name="B", exact=True)
    expect(link).to_have_attribute("href", f"{site.mount.as_uri()}/projects/shop/b/")


def test_a_row_folds_a_long_text_and_has_findings_and_neighbours(url, page):
    page.goto(url())
    story = row(page, "Story")
    expect(story.locator(".am-diff")).to_contain_text("<b>Once.")
    folded = story.bounding_box()["height"]
    story.get_by_text("Show all").click()
    assert folded < 300 < story.bounding_box()["height"]
    row(page, "M00").get_by_text("Compare with").click()
    expect(row(page, "M00").locator(".am-change__compare a").first).to_have_text(re.compile("M"))
    story.get_by_role("link", name="line 42").click()
    expect(page.locator(":target")).to_contain_text("nowhere")


def test_a_mark_folds_a_row_and_looking_back_shows_it_again(url, page):
    page.goto(url())
    diff = row(page, "Ttl").locator(".am-diff")
    expect(diff).to_be_visible()
    page.get_by_role("button", name="Mark all reviewed").click()
    expect(diff).to_be_hidden()
    page.get_by_label("Range").select_option("all")
    expect(diff).to_be_visible()


def test_an_edit_of_a_few_lines_is_not_folded(tmp_path, page):
    lines = [f"- Rule {number} is on." for number in range(12)]
    memory = write_memory(tmp_path, {"rules.md": "\n".join(lines)})
    commit(tmp_path, date="2026-01-05T10:00:00Z")
    write(memory, {"rules.md": "\n".join(lines).replace("on.", "off.")})
    commit(tmp_path, date="2026-02-05T10:00:00Z")
    site = build(tmp_path, **DIFFS)
    assert not site.memory("rules.md").select(".am-history li:first-child .am-long")
    page.goto(f"{site.mount.as_uri()}/changes/index.html?from=2026-02-01")
    expect(page.locator(f"{ROWS}[data-am-key] ins").last).to_be_visible()
    expect(page.get_by_text("Show all")).to_have_count(0)


def test_days_are_the_readers(url, browser):
    with browser.new_context(timezone_id="America/Los_Angeles") as context:
        page = context.new_page()
        page.goto(url())
        expect(page.locator(".am-day").first).to_have_text("Wednesday, 4 Mar 2026")
        row(page, "Ttl").get_by_role("link").click()
        expect(page.locator(".am-history time").first).to_have_text("4 Mar 2026")


def test_a_later_page_opens_at_its_days(url, page):
    page.goto(f"{url()}page--2/")
    expect(page.get_by_label("To", exact=True)).to_have_value("2026-01-05")
    expect(page.locator(".am-day")).to_have_text(["Monday, 5 Jan 2026"])


@pytest.mark.parametrize("site", ["plain", "site"], ids=["plain", "instant navigation"])
def test_a_reload_and_back_keep_the_place(url, page, site):
    page.goto(url(site))
    for shown in (50, 74):
        page.get_by_role("button", name="Show more").click()
        expect(page.locator(ROWS)).to_have_count(shown)
    target = row(page, "M60")
    target.get_by_text("Compare with").click()
    target.focus()
    top = target.bounding_box()["y"]

    def is_kept():
        expect(target).to_be_focused()
        expect(target.locator(".am-change__compare")).to_have_attribute("open", "")
        assert target.bounding_box()["y"] == pytest.approx(top, abs=3)

    page.reload()
    is_kept()
    page.keyboard.press("Enter")
    expect(page.locator("h1.am-title")).to_have_text("M60")
    page.go_back()
    is_kept()
    page.keyboard.press("r")
    page.reload()
    expect(target).to_have_count(0)
    expect(row(page, "M61")).to_be_focused()
    expect(row(page, "M61")).to_be_in_viewport()


@pytest.mark.parametrize("options", [DIFFS, {}], ids=["diffs", "dates"])
def test_only_what_came_after_the_review_is_left(tmp_path, page, options):
    def token(letters):
        return note("Use ghp_" + f"{letters}3dE5gH7jK9" * 3)

    def publish(day, files):
        write(memory, files)
        commit(tmp_path, date=f"2026-03-0{day}T10:00:00Z")
        build(tmp_path, **options)
        page.goto(f"{base}site/memory/changes/")

    memory = write_memory(tmp_path, {"old.md": STORY, "gone.md": "Brief.", "same.md": "Stays."})
    # No cache may hand out a file of the build before.
    page.route("**/*.js", lambda route: route.continue_())
    with hosted(tmp_path) as base:
        publish(1, {"node.md": "Use Node 15.", "key.md": token("aB")})
        page.get_by_role("button", name="Mark all reviewed").click()
        (memory / "old.md").rename(memory / "moved.md")
        (memory / "gone.md").unlink()
        publish(2, {"node.md": "Use Node 17.", "new.md": "Fresh.", "key.md": token("cD")})
        expected = ["Renamed Moved", "Added New", "Changed Node"]
        expected = ["Deleted Gone", "Changed Key", *expected] if options else expected
        expect(heads(page)).to_have_text(expected)
        expect(page.locator(STATUS)).to_have_text(f"{len(expected)} to review.")
        expect(page.get_by_text("A masked value changed")).to_have_count(len(options))
        page.get_by_role("button", name="Mark all reviewed").click()
        publish(3, {"node.md": "Use Node 15."})
        expect(heads(page)).to_have_text(["Changed Node"])
        expect(page.locator("del, ins")).to_have_text(["17", "15"] if options else [])
