"""Marks, flags and typed text while memories change, and the download of marks and flags."""

import json

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, command, commit, configure, note, serving, write, write_memory

DIFFS = {"history": {"publish_diffs": True}}
STATUS = ".am-changes__progress strong"
AFTER_REBUILD = {"timeout": 60_000}


def row(page, key):
    return page.locator(f".am-change[data-am-key='{key}']")


def flag(holder, text):
    holder.get_by_role("button", name="Flag").click()
    holder.get_by_label("Note").fill(text)
    holder.get_by_role("button", name="Save flag").click()


@pytest.mark.parametrize("options", [DIFFS, {}], ids=["diffs", "dates"])
def test_new_spacing_ends_no_mark_and_no_flag(tmp_path, page, options):
    memory = write_memory(tmp_path, {"a.md": "Wait 10 seconds, then retry."})
    commit(tmp_path)
    write(memory, {"a.md": "Wait 20 seconds, then retry."})
    build(tmp_path, **options)
    with hosted(tmp_path) as base:
        page.goto(f"{base}site/memory/changes/")
        flag(row(page, "shop/a"), "Too long.")
        page.get_by_role("button", name="Mark all reviewed").click()
        write(memory, {"a.md": "Wait 20 seconds,\nthen retry."})
        site = build(tmp_path, **options)
        page.reload()
        expect(page.get_by_text("Nothing has changed since")).to_be_visible()
        expect(page.get_by_role("button", name="Copy prompt")).to_be_visible()
        page.goto(f"{base}site/{site.entry('a.md')['url']}")
        expect(page.locator(".am-controls button")).to_contain_text(["✓ Reviewed", "Flagged"])


def test_a_flag_follows_a_rename_lapses_on_a_fix_and_is_shared(tmp_path, page):
    files = {"old.md": "Ship daily.", "wrong.md": "Use Node 15."}
    shop = write_memory(tmp_path, files | {"moved.md": note("Tag releases. " * 9, name="tags")})
    blog = write_memory(tmp_path, {"post.md": "Write."}, "-home-dev-blog")
    commit(tmp_path)
    build(tmp_path, **DIFFS)
    with hosted(tmp_path) as base:
        page.goto(f"{base}site/memory/changes/")
        download = page.get_by_role("button", name="Download your marks and flags")
        expect(page.locator(STATUS)).to_have_text("4 to review.")
        expect(download).to_be_hidden()
        for name in ("old", "moved", "wrong"):
            flag(row(page, f"shop/{name}"), f"<b>{name}")
        expect(download).to_be_visible()
        row(page, "shop/old").get_by_role("button", name="Mark reviewed").click()
        stored = page.evaluate("localStorage['agent-memory:reviewed:/site/memory/']")

        (shop / "old.md").rename(shop / "new.md")
        (shop / "moved.md").unlink()
        write(blog, {"moved.md": note("Tag releases. " * 9, name="releases")})
        write(shop, {"wrong.md": "Use Node 22."})
        commit(tmp_path, date="2026-03-05T10:00:00Z")
        site = build(tmp_path, **DIFFS)
        page.goto(f"{base}site/memory/projects/shop/new/")
        expect(page.locator("[data-am-flag]")).to_have_text("⚑ Flagged as wrong")
        page.goto(f"{base}site/memory/changes/?from=2026-03-05")
        expect(row(page, "blog/moved").locator("[data-am-flag]")).to_contain_text("Flagged")
        expect(row(page, "shop/wrong").locator("[data-am-flag]")).to_have_text("Flag")
        expect(row(page, "blog/moved")).to_contain_text("was moved.md in shop")
        with page.expect_download() as saving:
            download.click()
        assert saving.value.suggested_filename == "agent-memory-marks.json"
        shared = json.loads(saving.value.path().read_bytes())

    assert "was moved.md in shop" in site.memory("moved.md").select_one(".am-history").text
    assert "moved from shop" in command("changes", "--since", "2026-03-05", cwd=tmp_path).stdout
    (new,) = json.loads(stored)["marks"]["shop/old"]
    moved = site.memory("moved.md").select_one(".am-controls")["data-am-print"]
    assert shared == {
        "version": 1,
        "marks": {"shop/new": [new]},
        "flags": {
            "shop/new": {"project": "shop", "print": new, "kind": "wrong", "note": "<b>old"},
            "blog/moved": {"project": "blog", "print": moved, "kind": "wrong", "note": "<b>moved"},
        },
    }


def test_a_note_outlasts_a_rebuild(tmp_path, page):
    memory = write_memory(tmp_path, {"a.md": "Ship daily."})
    configure(tmp_path)
    commit(tmp_path)
    with serving(tmp_path) as server:
        page.goto(f"{server.url}memory/changes/")
        first = row(page, "shop/a")
        first.get_by_role("button", name="Flag").click()
        first.get_by_label("Outdated").check()
        first.get_by_label("Note").press_sequentially("Weekly.")
        page.keyboard.press("ArrowLeft")
        write(memory, {"b.md": "Tag releases."})
        expect(row(page, "shop/b")).to_be_visible(**AFTER_REBUILD)
        expect(first.get_by_label("Note")).to_be_focused(**AFTER_REBUILD)
        expect(first.get_by_label("Outdated")).to_be_checked()
        page.keyboard.type(" or rarer")
        expect(first.get_by_label("Note")).to_have_value("Weekly or rarer.")
        first.get_by_role("button", name="Cancel").click()
        page.reload()
        expect(first).to_be_visible()
        expect(first.get_by_label("Note")).to_have_count(0)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typing")
    for number in range(12):
        write_memory(folder, {"a.md": f"Ship {number} daily."}, f"-home-dev-p{number}")
    with hosted(build(folder).path) as base:
        yield f"{base}memory/"


@pytest.mark.parametrize(
    ("route", "field"),
    [
        ("", "[name=filter]"),
        ("search/", "[data-am-search-page] input"),
        ("graph/", "[aria-label='Filter the graph']"),
        ("changes/", "dialog input"),
    ],
)
def test_a_query_keeps_its_text_and_caret_over_a_reload(url, page, route, field):
    page.goto(url + route)
    if "dialog" in field:
        page.keyboard.press("Control+k")
        expect(page.get_by_text("Open as a page")).to_be_visible()
    page.locator(field).press_sequentially("shp")
    page.keyboard.press("ArrowLeft")
    page.reload()
    page.keyboard.type("i")  # whether or not the field is there yet
    expect(page.locator(field)).to_have_value("ship")
    expect(page.locator(field)).to_be_focused()
