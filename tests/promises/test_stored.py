"""What users stored with a release opens whole. `record.py` wrote the data."""

import json

import pytest
from platformdirs import user_state_path
from playwright.sync_api import expect
from support.browser import hosted
from support.site import Built, command, note, write

from mkdocs_agent_memory.sources import manifest
from promises import example
from promises.example import SHOP


@pytest.fixture
def folder(tmp_path):
    example.restore(tmp_path, user_state_path("mkdocs-agent-memory", appauthor=False))
    return tmp_path


def answer(line, folder):
    return json.loads(command(*line.split(), "--format", "json", cwd=folder).stdout)


def test_team_manifest_1(folder):
    listed = answer("list team", folder)
    assert listed["skipped_files"] == []
    memories = {memory["file"]: memory for memory in listed["memories"]}
    assert memories.keys() == {"cache.md", "deploy.md", "ops/Größe.md"}
    assert {(m["project"], m["author"]) for m in memories.values()} == {("shop", "Ann")}
    # Only the manifest has these: the copy lacks the passage, its lines, and the file's date.
    assert memories["deploy.md"]["private_passages"] == 1
    assert memories["ops/Größe.md"]["modified"] == "2026-12-25T20:31:18+00:00"
    findings = answer("check team --fail-on never", folder)["findings"]
    assert [(f["file"], f["line"]) for f in findings if "nowhere" in f["message"]] == [
        ("deploy.md", 14)
    ]
    command("build", "team", cwd=folder)
    page = Built(folder / "site", "").page("projects/shop/by--ann/deploy/")
    assert page.h1.text == "How we deploy"


def test_team_manifest_1_is_written_back_as_it_was(folder):
    (machine,) = folder.glob("team/*/machine-*")
    assert manifest.to_json(manifest.read(machine)) == (machine / manifest.NAME).read_text("utf-8")


def test_collect_state_1_keeps_the_machine_and_the_choice_of_projects(folder):
    write(folder, {f"{SHOP}/new.md": note()})
    (folder / SHOP / "ops/Größe.md").unlink()
    done = answer("collect team projects --author Ann", folder)
    assert done["folder"].endswith("ann/machine-be1611c8")
    assert (done["added"], done["removed"]) == (["shop/new.md"], ["shop/ops/Größe.md"])
    assert [path.name for path in folder.glob("team/*/*/*") if path.is_dir()] == ["shop"]


def test_snapshots_1(folder):
    def diffs():
        changes = answer("changes projects --since 2000-01-01 --diff", folder)["changes"]
        return {(c["file"], c["kind"], c["basis"], str(c["diff"])) for c in changes}

    assert answer("snapshot projects", folder)["files"] == 0
    stored = diffs()
    assert ("cache.md", "changed", "snapshot") in {c[:3] for c in stored if "600" in c[3]}
    assert ("gone.md", "deleted", "snapshot") in {c[:3] for c in stored if "queue" in c[3]}
    write(folder, {f"{SHOP}/deploy.md": note("Ship daily.")})
    assert answer("snapshot projects", folder)["files"] == 1
    assert {change for change in stored if change[0] != "deploy.md"} < diffs()


def test_review_marks_1_hold_until_the_text_changes(folder, page):
    write(folder, {f"{example.BLOG}/drafts.md": note("Drafts are shared.")})
    command("build", "projects", cwd=folder)
    storage = json.loads((example.STORED / "marks.json").read_bytes())
    with hosted(folder / "site") as url:
        page.goto(url)
        page.evaluate("(items) => Object.assign(localStorage, items) && 0", storage)
        for route in ("shop/cache", "shop/deploy", "shop/ops/grösse--aedc3f", "blog/drafts"):
            page.goto(f"{url}projects/{route}/")
            label = "Mark reviewed" if route == "blog/drafts" else "✓ Reviewed"
            expect(page.locator(".am-review button", has_text=label)).to_have_count(1)


def test_the_exports_file_list_1(folder):
    out = write(folder / "out", {"mine.md": "Not from an export."})
    command("export", "projects", "--format", "markdown", "--out", out, cwd=folder)
    assert not (out / "projects/shop/gone.md").exists()
    assert "300" in (out / "projects/shop/cache.md").read_text("utf-8")
    assert (out / "mine.md").exists()
