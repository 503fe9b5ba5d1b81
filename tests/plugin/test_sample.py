"""The checkout's own site, which has every kind of page, under each host and theme."""

import json

import pytest
import yaml
from playwright.sync_api import expect
from support.browser import hosted
from support.site import (
    ROOT,
    Built,
    command,
    configure,
    eventually,
    note,
    run,
    serving,
    write,
    write_memory,
)

SHOP = "projects/bookshop/"
PAGES = ["", "health/", "changes/", "graph/", SHOP, f"{SHOP}isbn-13/", f"{SHOP}repo--files/"]


@pytest.fixture(
    scope="module",
    params=[("mkdocs", "material"), ("properdocs", "material"), ("mkdocs", "mkdocs")],
    ids="-".join,
)
def site(request, tmp_path_factory):
    host, theme = request.param
    folder = tmp_path_factory.mktemp("sample")
    options = yaml.safe_load((ROOT / "mkdocs.yml").read_bytes())["plugins"]["agent-memory"]
    fallback = [str(ROOT / path) for path in options["fallback"]]
    plugins = ["search"] if theme == "mkdocs" else []  # that theme's own script needs it
    configure(
        folder,
        {"theme": {"name": theme, "color_mode": "auto"}},
        plugins,
        sources=None,
        fallback=fallback,
        mount="",
    )
    run(host, "build", "--strict", cwd=folder)
    return Built(folder / "site", "")


def test_every_page_is_there_and_no_link_is_dead(site):
    assert all(site.page(url).select("h1.am-title") for url in PAGES)
    assert site.page("health/").select('[data-rule="rule-never-applies"]')
    assert "code-reviewer" in site.page(SHOP).text
    assert "Cline" in site.memory("projectbrief.md").select_one(".am-facts").text
    assert site.dead_links() == []


def test_its_abstracts_and_findings_all_hold(site):
    catalog = json.loads((site.path / "catalog.json").read_bytes())
    assert [one["file"] for one in catalog["memories"] if not one["summary"]] == []
    findings = list((ROOT / "site_template/sample/.reviews").glob("*/findings/*.json"))
    health = site.page("health/").text
    assert findings and all(json.loads(one.read_bytes())["why"] in health for one in findings)


def test_the_scripts_work(site, page):
    with hosted(site.path) as url:
        page.goto(f"{url}{SHOP}loaded--context/")
        expect(page.get_by_role("link", name="docs/conventions.md")).to_be_visible()
        page.goto(f"{url}graph/")
        expect(page.locator(".am-graph__box")).to_contain_text("Checkout flow")
        page.goto(f"{url}search/?q=checkout&agent=codex")
        expect(page.locator("a.am-result")).to_have_count(1)
        page.locator("a.am-result").click()
        expect(page.locator("h1.am-title")).to_have_text("Lessons across projects")


def test_no_sample_is_taken_for_the_checkout_around_it(tmp_path):
    sample = ROOT / "site_template/sample_repository/bookshop"
    found = json.loads(command("check", sample, "--format", "json", cwd=tmp_path, status=1).stdout)
    assert [(f["project"], f["rule"], f["file"]) for f in found["findings"]] == [
        ("bookshop", "rule-never-applies", ".claude/rules/coupons.md")
    ]


def test_properdocs_serves_the_local_view_and_follows_a_change(tmp_path):
    memory = write_memory(tmp_path, {"a.md": note("Old words."), "me.md": note(type="user")})
    configure(tmp_path)
    with serving(tmp_path, module="properdocs") as server:
        assert "Not published." in server.get("memory/projects/shop/me/")
        write(memory, {"a.md": note("New words.")})
        eventually(lambda: "New words." in server.get("memory/projects/shop/a/"))
