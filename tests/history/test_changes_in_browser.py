import hashlib
import json
import shutil

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, commit, configure, eventually, note, serving, write, write_memory

ROWS = ".am-change"
STATUS = ".am-changes__progress strong"


def test_an_edit_under_serve_shows_its_diff_and_ends_the_mark(tmp_path, page):
    memory = write_memory(tmp_path, {"cache.md": note("Cached for 600 seconds.")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        page.goto(f"{server.url}memory/projects/shop/cache/")
        page.get_by_role("button", name="Mark reviewed").click()
        page.reload()
        expect(page.get_by_role("button", name="✓ Reviewed")).to_be_visible()
        write(memory, {"cache.md": note("Cached for 300 seconds.")})
        eventually(lambda: "<ins>" in server.get("memory/changes/"))
        expect(page.locator(".am-history ins")).to_have_text("300", timeout=30_000)
        expect(page.get_by_role("button", name="Mark reviewed")).to_be_visible()
        page.goto(f"{server.url}memory/changes/")
        expect(page.locator(".am-change del")).to_have_text("600")
        assert "not recorded yet" not in page.content()


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The two oldest changes, by Bo in another project, are on the second page."""
    folder = tmp_path_factory.mktemp("changes")
    write_memory(folder, {"x.md": note(type="feedback"), "y.md": note("Why.")}, "-home-dev-old")
    commit(folder, author="Bo", date="2026-01-01T10:00:00Z")
    write_memory(folder, {f"m{n:02}.md": note(f"Fact {n}.", type="project") for n in range(50)})
    commit(folder)
    theme = {"name": "material", "features": ["navigation.instant"]}
    with hosted(folder) as url:
        build(folder, config={"theme": theme, "site_url": f"{url}one/"}).path.rename(folder / "one")
        shutil.copytree(folder / "one", folder / "two")
        build(folder, config={"theme": {"name": "readthedocs"}, "use_directory_urls": False})
        yield url, (folder / "site").as_uri()


@pytest.mark.parametrize("where", ["hosted", "file"])
def test_filters_reach_every_page(sites, page, where):
    url = f"{sites[0]}one/memory/changes/"
    page.goto(url if where == "hosted" else f"{sites[1]}/memory/changes/index.html")
    expect(page.locator(ROWS)).to_have_count(50)
    page.get_by_label("Author", exact=True).select_option("Bo")
    expect(page.locator(ROWS)).to_have_count(2)
    page.get_by_label("Type", exact=True).select_option("feedback")
    page.reload()
    expect(page.locator(ROWS)).to_have_count(1)
    page.get_by_label("Project", exact=True).select_option("shop")
    expect(page.get_by_text("No change matches")).to_be_visible()
    page.get_by_label("Project", exact=True).select_option("old")
    page.locator(f"{ROWS} a").click()
    expect(page.locator("h1.am-title")).to_have_text("X")
    expect(page.get_by_role("button", name="Mark reviewed")).to_be_visible()


def test_keys_step_through_the_unreviewed(sites, page):
    page.goto(f"{sites[0]}one/memory/changes/")
    expect(page.locator(STATUS)).to_have_text("52 to review.")
    for key in "jrrjk":
        page.keyboard.press(key)
    expect(page.locator(f"{ROWS}:focus .am-change__head a")).to_have_text("M02")
    expect(page.locator(STATUS)).to_have_text("50 to review.")
    page.locator(ROWS).last.focus()
    page.keyboard.press("j")
    expect(page.locator(f"{ROWS}:focus .am-change__head a")).to_have_text("X")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Next unreviewed")).to_be_visible()
    page.keyboard.press("r")
    page.keyboard.press("j")
    expect(page.locator("h1.am-title")).to_have_text("M02")

    page.goto(f"{sites[0]}one/memory/changes/?unreviewed=1")
    expect(page.locator(ROWS)).to_have_count(49)
    page.get_by_role("button", name="Mark these reviewed").click()
    expect(page.locator(STATUS)).to_have_text("Nothing left to review.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(STATUS)).to_have_text("49 to review.")
    page.goto(f"{sites[0]}two/memory/changes/")
    expect(page.locator(STATUS)).to_have_text("52 to review.")


def test_marks_of_version_1_are_read_and_newer_ones_kept(sites, page):
    item = "agent-memory:reviewed:/one/memory/"
    store = "([item, value]) => localStorage.setItem(item, value)"
    page.goto(f"{sites[0]}one/memory/changes/")
    text = hashlib.sha256(b"type: project\n\nFact 0.\n").hexdigest()[:12]
    page.evaluate(store, [item, json.dumps({"version": 1, "marks": {"shop/m00": [text]}})])
    page.reload()
    expect(page.locator(STATUS)).to_have_text("51 to review.")
    page.evaluate(store, [item, '{"version":2}'])
    page.reload()
    page.get_by_role("button", name="Mark all reviewed").click()
    expect(page.locator(STATUS)).to_contain_text("cannot keep the marks")
    assert page.evaluate("(item) => localStorage.getItem(item)", item) == '{"version":2}'


def test_the_list_reads_without_scripts(sites, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{sites[0]}one/memory/changes/")
        expect(page.locator(".am-changes__tools")).to_be_hidden()
        page.locator(".am-pages").get_by_text("2").click()
        expect(page.locator(".am-day")).to_have_text("Thursday, 1 Jan 2026")
