"""`status`, `superseded_by` and `supersedes`, in the page and in every record."""

import json

import pytest
from playwright.sync_api import expect
from support.site import build, command, note, write_memory

FILES = {
    "new.md": note(name="The new way", supersedes="[by-other, '[[by-wiki]]']"),
    "by-other.md": note(status="active"),
    "by-wiki.md": note(status="Archived"),
    "by-name.md": note(superseded_by="The new way"),
    "by-file.md": note(status="outdated", superseded_by="new.md"),
    "by-link.md": note(**{"superseded-by": "[New](new.md)"}),
    "nested.md": "---\nmetadata:\n  status: superseded\n  superseded_by: [[new]]\n---\nText.",
    "alone.md": note(status="outdated"),
    "lost.md": note(superseded_by="<b>nowhere</b>"),
    "itself.md": note(supersedes="itself", status="draft", superseded_by="none"),
    "project_zebra.md": note(private="true", supersedes="untouched"),
    "untouched.md": note(name="untouched"),
    "by-withheld.md": note(superseded_by="zebra"),
    "over-withheld.md": note(supersedes="[shop/project_zebra]"),
}
EXPECTED = {
    "new.md": (None, None),
    "by-other.md": ("superseded", "new.md"),
    "by-wiki.md": ("archived", "new.md"),
    "by-name.md": ("superseded", "new.md"),
    "by-file.md": ("outdated", "new.md"),
    "by-link.md": ("superseded", "new.md"),
    "nested.md": ("superseded", "new.md"),
    "alone.md": ("outdated", None),
    "lost.md": ("superseded", None),
    "itself.md": (None, None),
    "untouched.md": (None, None),
    "by-withheld.md": ("superseded", None),
    "over-withheld.md": (None, None),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("status")
    write_memory(folder, FILES)
    return build(folder)


def marks(records):
    return {one["file"]: (one["status"], one["superseded_by"]) for one in records}


@pytest.mark.parametrize("file", EXPECTED)
def test_the_banner_and_the_catalog(site, file):
    status, successor = EXPECTED[file]
    entry, banner = site.entry(file), site.memory(file).select_one(".am-status")
    assert entry["status"] == status
    assert entry["superseded_by"] == (successor and site.entry(successor)["url"])
    assert (banner and banner.strong.text) == (status and f"{status.capitalize()}.")
    assert (banner and banner.a and banner.a.text) == (successor and "The new way")


def test_a_withheld_memory_leaves_no_trace(site):
    assert site.holding("zebra") == []
    assert site.dead_links() == []


def test_the_export_has_the_published_marks(site):
    done = command("export", "--format", "notes", cwd=site.path.parent)
    assert marks(json.loads(done.stdout)["notes"]) == EXPECTED


def test_the_markdown_export_links_to_the_successor(site, tmp_path):
    command("export", "--format", "markdown", "--out", str(tmp_path / "out"), cwd=site.path.parent)
    texts = {path.name: path.read_text("utf-8") for path in tmp_path.rglob("*.md")}
    notice = "> **Outdated.** This memory may no longer hold."
    assert f"{notice} Read [The new way](new.md) instead.\n" in texts["by-file.md"]
    assert f"{notice}\n" in texts["alone.md"]
    assert "zebra" not in "".join(texts.values())


def test_the_local_commands_know_withheld_successors(site):
    folder = site.path.parent
    listed = marks(json.loads(command("list", "--format", "json", cwd=folder).stdout)["memories"])
    assert listed["untouched.md"] == listed["by-withheld.md"] == ("superseded", "project_zebra.md")
    assert "[superseded by shop/new.md]" in command("list", cwd=folder).stdout
    assert "outdated, superseded by shop/new.md" in command("show", "by-file", cwd=folder).stdout


def test_listings_and_the_digest_mark_it(site, page):
    listed = site.page("memory/types/untyped/").select(".am-row__title")
    flags = {row.a.text: [flag.text for flag in row.select(".am-flag")] for row in listed}
    assert (flags["Alone"], flags["Untouched"]) == (["outdated"], [])
    page.goto(f"{site.mount.as_uri()}/changes/index.html")
    expect(page.locator(".am-change", has_text="Saved Alone").locator(".am-flag")).to_have_text(
        "outdated"
    )
