"""Edit and Report, and what a reader of a published page sees of the review."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import build, command, commit, git, note, write, write_memory

TITLE = "Ask @everyone & co #1"
LESSON = "Never reuse a fixture database between integration tests: create a fresh schema for each."
REPEAT = "Each integration test must create a fresh schema, and never share a fixture database."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("actions")
    files = {"a b#.md": f"# {TITLE}\n\nSee [[nowhere]].", "MEMORY.md": "Notes."}
    write(folder / "hub/.claude/memory", files)
    write(folder / "hub", {"CLAUDE.md": "Be brief."})
    write(folder / "lab/.claude/memory", {"lab.md": "Lab."})
    lessons = {"a.md": f"Hi.\n\n{LESSON}", "b.md": REPEAT, "c.md": "Sign every tag with the key."}
    write(folder / "lab/.claude/memory", {f"feedback_{n}": text for n, text in lessons.items()})
    write_memory(folder / "backup", {"slug.md": "In a backup."}, "-home-zqann-blog")
    write_memory(folder / "laptop", {"copy.md": note("Collected.")})
    command("collect", "team", "laptop/projects", "--author", "Cy", "--project", "shop", cwd=folder)
    for name in ("hub", "lab", "backup", "team"):
        commit(folder / name)
        host = "gitlab.com" if name == "lab" else "github.com"
        git(folder / name, "remote", "add", "origin", f"git@{host}:acme/{name}.git")
    write(folder / "hub/.claude/memory", {"draft.md": "Not committed."})
    sources = ["hub", "lab", "backup/projects", "team"]
    return build(folder, config={"site_url": "https://example.com/"}, sources=sources)


def links(page):
    return {link.text: link["href"] for link in page.select(".am-controls a[rel]")}


def test_edit_leads_to_the_files_place_in_its_repository(site):
    edit = "https://github.com/acme/hub/edit/main/"
    assert links(site.memory("a b#.md"))["Edit"] == f"{edit}.claude/memory/a%20b%23.md"
    assert links(site.page("memory/projects/hub/"))["Edit"] == f"{edit}.claude/memory/MEMORY.md"
    rules = site.page("memory/projects/hub/").find("a", string="CLAUDE.md")["href"].lstrip("./")
    assert links(site.page(rules))["Edit"] == f"{edit}CLAUDE.md"
    lab = links(site.memory("lab.md"))
    assert lab["Edit"] == "https://gitlab.com/acme/lab/-/edit/main/.claude/memory/lab.md"
    assert lab["Report"].startswith("https://gitlab.com/acme/lab/-/issues/new?issue%5Btitle%5D=")
    for file in ("draft.md", "slug.md", "copy.md"):
        assert links(site.memory(file)).keys() == {"Report"}


def test_a_report_names_the_author_and_keeps_text_as_text(site):
    query = parse_qs(urlsplit(links(site.memory("a b#.md"))["Report"]).query)
    assert query["title"] == ["Memory: `Ask @everyone & co #1`"]
    assert "- Author: `Ann`\n- Page: https://example.com/memory/projects/hub/" in query["body"][0]
    report = links(site.memory("copy.md"))["Report"]
    assert report.startswith("https://github.com/acme/team/issues/new?")
    assert "Author: `Cy`\n" in parse_qs(urlsplit(report).query)["body"][0]


def test_a_findings_evidence_links_to_its_line(site):
    link = site.page("memory/health/").select_one('[data-rule="repeated-lesson"] .am-cite')
    url, _, anchor = link["href"].lstrip("./").partition("#")
    assert link.text == "feedback_a.md:3"
    assert site.page(url).find(id=anchor).text == LESSON


def test_no_local_path_is_published(site):
    for word in (site.path.parent.name, "zqann", "vscode://"):
        assert site.holding(word) == []


def test_a_reader_sees_one_quiet_line_until_asking(site, page):
    with hosted(site.path) as url:
        page.goto(url + site.entry("a b#.md")["url"])
        hidden = page.locator(".am-findings, .am-controls")
        expect(hidden).to_have_count(2)
        expect(hidden.locator("visible=true")).to_have_count(0)
        page.get_by_text("Review: 2 findings").click()
        expect(page.get_by_text("nowhere").first).to_be_visible()
        page.get_by_role("button", name="Flag").click()
        page.get_by_role("button", name="Save flag").click()
        page.goto(url + site.entry("lab.md")["url"])
        expect(page.get_by_role("button", name="Mark reviewed")).to_be_visible()
        page.goto(f"{url}memory/projects/hub/")
        expect(page.locator(".am-findings")).to_be_hidden()
        page.goto(f"{url}memory/health/")
        prompt = page.locator(".am-prompt:visible .am-prompt__text", has_text="a b#.md")
        expect(prompt).to_contain_text("flagged as wrong")
