"""Findings and verdicts wherever they are shown, and the way from the digest to `mark --import`."""

import json

import pytest
from playwright.sync_api import expect
from support.agent import Reviewed, finding
from support.browser import hosted
from support.site import build, note, serving, write

HOSTILE = "<img src=x onerror=alert(1)> {{ 7*7 }} [a](javascript:alert(2))"
FILES = {
    "port.md": note("Intro.\n\nThe shop listens on port 8080.\n\nThe move is planned."),
    "new-port.md": note("Intro.\n\nThe shop listens on port 9090. The move is done."),
    "cache.md": note("The cache lasts an hour, whatever the port."),
    "cache-2.md": note("The cache is kept in Redis, whatever the port. Ask ann@one.test."),
    "tabs.md": note("Indent with tabs."),
}
FINDINGS = [
    finding("shop/tabs.md", "Indent with tabs.", rule="promote", edit=HOSTILE),
    finding("shop/cache.md", "lasts an hour", rule="closed-work"),
    finding("shop/port.md", "The move is planned", rule="closed-work"),
    finding("shop/port.md", "port 8080", "shop/new-port.md", "port 9090", why=HOSTILE),
]


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    site = Reviewed(tmp_path_factory.mktemp("outputs"), FILES)
    site.answer("review", findings=FINDINGS)
    site.run("mark", "cache", "wrong", "--note", HOSTILE, "--by", "Bo")
    site.run("mark", "tabs", "ok", "--by", "Cy")
    return site, build(site.folder, **site.options)


def test_findings_are_grouped_by_memory_and_promote_has_its_own_list(reviewed):
    site, built = reviewed
    order = [("cache.md", "marked-wrong"), ("cache.md", "closed-work")]
    order += [("port.md", "conflict"), ("port.md", "closed-work"), ("tabs.md", "promote")]
    assert [(one["file"], one["rule"]) for one in site.findings()] == order
    page = built.page("memory/health/")
    found, *_, promote = page.select(".am-health")
    assert [title.text.strip() for title in found.select(".am-row__title")] == ["Cache", "Port"]
    assert "Text to add" in promote.text
    assert built.dead_links() == []


def test_a_page_labels_a_models_finding_and_links_both_quotes(reviewed, page):
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(page.url), dialog.dismiss()))
    with hosted(reviewed[1].path) as url:
        for route in ("health/", "changes/?range=all", "projects/shop/port/"):
            page.goto(f"{url}memory/{route}")
            conflict = page.locator(".am-reviewed", has_text="port 9090").first
            expect(conflict).to_contain_text(["Model-written"])
            expect(conflict).to_contain_text(HOSTILE)
        page.get_by_text("May be out of date").click()
        left, right = (one.bounding_box() for one in conflict.locator("q").all())
        assert left["y"] == right["y"] and left["x"] < right["x"]
        conflict.get_by_role("link", name="new-port.md:3").click()
        expect(page.locator(":target")).to_contain_text("port 9090")
        page.goto(f"{url}memory/projects/shop/cache/")
        expect(page.locator(".am-wrong")).to_contain_text("Marked wrong by Bo on ")
        page.goto(f"{url}memory/search/?q=cache")
        expect(page.locator(".am-result", has_text="an hour")).to_contain_text("marked wrong by Bo")
    assert dialogs == []


def test_search_and_the_markdown_file_say_who_and_when(reviewed):
    site, built = reviewed
    hits = json.loads(site.run("search", "cache hour port", "--format=json").stdout)["hits"]
    (cache,) = [hit for hit in hits if hit["file"] == "cache.md"]
    assert (cache["verdict"]["verdict"], cache["verdict"]["by"]) == ("wrong", "Bo")
    assert [one["rule"] for one in cache["findings"]] == ["closed-work"]
    printed = site.run("search", "whatever the cache").stdout
    assert (
        printed.index("cache-2.md") < printed.index("cache.md") < printed.index("Marked wrong (Bo")
    )
    assert (
        'verdict: "Marked wrong by Bo on ' in (built.mount / "projects/shop/cache.md").read_text()
    )


def test_the_fix_prompt_has_the_quotes_and_the_paths_as_data(reviewed):
    site = reviewed[0]
    prompt = site.run("check", "--format=prompt", status=1).stdout
    records = [json.loads(line) for line in prompt.splitlines() if line.startswith("{")]
    (conflict,) = [one for one in records if "other" in one]
    assert (conflict["quote"], conflict["other"]["quote"]) == ("port 8080", "port 9090")
    assert conflict["path"] == str(site.memory / "port.md")
    assert "<img" not in prompt


def test_a_confirmed_memory_has_left_everyones_digest(reviewed, page):
    with hosted(reviewed[1].path) as url:
        page.goto(f"{url}memory/changes/")
        expect(page.locator(".am-changes__progress strong")).to_have_text("4 to review.")
        page.goto(f"{url}memory/projects/shop/tabs/")
        expect(page.locator(".am-confirmed")).to_contain_text("Confirmed by Cy")


def test_the_digests_marks_and_flags_become_the_teams(tmp_path, page):
    site = Reviewed(tmp_path, {**FILES, "me.md": note("Mine.", private="true")})

    def row(key):
        return page.locator(f'.am-change[data-am-key="shop/{key}"]')

    with serving(tmp_path, "--no-livereload") as server:
        page.goto(f"{server.url}memory/changes/")
        for key, kind in (("port", "Outdated"), ("cache", "Private")):
            row(key).get_by_role("button", name="Flag").click()
            row(key).get_by_label(kind).check()
            row(key).get_by_label("Note").fill(f"zq{kind}")
            row(key).get_by_role("button", name="Save flag").click()
        page.get_by_role("button", name="Mark all reviewed").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / "marks.json")
    write(site.memory, {"tabs.md": "Indent with spaces."})
    for _ in range(2):
        said = site.run("mark", "--import=marks.json", "--by=Bo").stdout
        assert (
            "Imported 2 marks and 1 flag.\nLeft out 2 whose" in said and "1 flagged as priv" in said
        )
    assert len(list(site.reviews.rglob("*.json"))) == 3 and "zqprivate" not in site.stored()
    assert site.findings()[0]["message"].endswith("Outdated. zqOutdated")
