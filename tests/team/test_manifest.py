import copy
import json
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from support.site import build, command, serving, write

from mkdocs_agent_memory.core.source import Load

FROZEN = Path(__file__).parent / "fixtures/version-1"
"""Never regenerate it: it stands for what teams have in their repositories."""
MANIFEST = "ann/machine-0123abcd/manifest.json"


def test_version_1(read):
    view, report = read(FROZEN)
    (project,) = view.projects.values()
    (memory,) = project.memories
    assert (project.name, project.remote) == ("Shop", "git.example.com/acme/shop")
    assert (memory.key, memory.title) == ("shop/by--ann/deploy", "Deploy steps")
    assert (memory.folder.author, memory.folder.collected) == ("Ann", date(2026, 3, 5))
    assert memory.modified == datetime(2026, 2, 3, 4, 5, 6, tzinfo=UTC)
    assert (memory.date_source, memory.index_line, memory.passages) == ("file", 2, 1)
    assert list(memory.body.text.lines) == [8, 12, 13]
    assert memory.masked == ((8, "GitHub token"),)
    assert memory.problems == ((3, "a line belongs to no key"),)
    assert project.indexes[0].load == Load(2, 60, None)
    assert report.notices == ()
    assert list(read(FROZEN, opt_in=True)[0].files) == [memory.key]
    assert not read(FROZEN, exclude=("code-shop/**",))[0].files
    assert read(FROZEN / "ann")[0].files.keys() == view.files.keys()


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in keys:
        yield (*path, key)
        if isinstance(value[key], dict | list):
            yield from places(value[key], (*path, key))


def test_no_wrong_value_stops_the_reading(read, team):
    shutil.copytree(FROZEN, team)
    sound = json.loads((FROZEN / MANIFEST).read_bytes())
    refused = 0
    for *parents, key in places(sound):
        for wrong in (None, [[]], -1, "../..", "\ud800", "1-999999999", {"a": 1}):
            data = inner = copy.deepcopy(sound)
            for parent in parents:
                inner = inner[parent]
            inner[key] = wrong
            write(team, {MANIFEST: json.dumps(data)})
            view, report = read(team)
            assert view.files or "is damaged" in report.skipped[0].reason
            assert not any(".." in key for key in view.files)
            refused += not view.files
    assert refused > 100


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"date_source": "file"', '"date_source": "quokka"', "date_source"),
        ('"name": "Shop",', "", "`name`"),
        ('"8,12-13"', '"8,12-"', "lines"),
        ("04:05:06+00:00", "04:05:06", "UTC"),
    ],
)
def test_the_reason_names_what_is_wrong_and_quotes_nothing(read, team, old, new, cause):
    shutil.copytree(FROZEN, team)
    write(team, {MANIFEST: (FROZEN / MANIFEST).read_text().replace(old, new)})
    (skipped,) = read(team)[1].skipped
    assert cause in skipped.reason
    assert "quokka" not in skipped.reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_as_windows_saves_it(read, team, encoding):
    shutil.copytree(FROZEN, team)
    (team / MANIFEST).write_text((FROZEN / MANIFEST).read_text(), encoding, newline="\r\n")
    assert read(team)[0].files.keys() == read(FROZEN)[0].files.keys()


def test_a_bad_manifest_costs_only_its_own_folder(team):
    shutil.copytree(FROZEN, team)
    write(team, {"bob/machine-00000001/manifest.json": '{"version": 2}'})
    write(team, {"cy/machine-00000002/manifest.json": "<<<<<<< HEAD"})
    write(team, {"cy/machine-00000002/shop/a.md": "A"})
    site = build(team.parent, sources=["team"])
    assert site.files() == {"deploy.md"}
    assert "Skipped bob/machine-00000001: its manifest.json has format version 2" in site.log
    assert "Skipped cy/machine-00000002: its manifest.json is damaged" in site.log
    assert "Skipped 2 files" in site.log
    assert site.holding("machine-00000002") == []
    found = command("check", "team", cwd=team.parent, status=1).stdout
    assert "team/cy/machine-00000002:1: error skipped" in found
    for arguments in (("list", "--format", "json"), ("export", "--format", "notes")):
        skipped = json.loads(command(*arguments, "team", cwd=team.parent).stdout)["skipped_files"]
        assert [left["file"] for left in skipped] == ["bob/machine-00000001", "cy/machine-00000002"]
    with serving(team.parent) as server:
        assert "cy/machine-00000002" in server.get("memory/health/")


@pytest.mark.parametrize("place", ["..", ".", "manifest.json", "shop", "shop/deep", "shop/b.md"])
def test_no_symlink_is_followed_out(ann, team, read, tmp_path, snapshot, place):
    memory = ann.project("shop", {"deep/a.md": "Quokka", "b.md": "Wombat"})
    ann.collect()
    link = (ann.folder / place).resolve()
    outside = write(tmp_path / "outside", {"x": "x"})
    link.symlink_to(link.rename(outside / "moved"))
    view, report = read(team)
    assert ("Wombat" if place == "shop/b.md" else "Quokka") not in str(list(facts(view)))
    assert report.notices or report.skipped
    before = snapshot(outside)
    (memory / "deep/a.md").unlink()
    write(memory, {"b.md": "Changed"})
    ann.run(status=0 if place == "shop/b.md" else 2)
    assert snapshot(outside) == before


def facts(view):
    return (memory.body.text.value for memory in view.memories())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"b.md"', '"../../../victim.md"'),
        ('"b.md"', '"VICTIM"'),
        ('"shop": {', '"../..": {'),
        ('"version": 1', '"version": 2'),
    ],
)
def test_collect_refuses_a_manifest_that_it_cannot_trust(ann, team, snapshot, old, new):
    ann.project("shop", {"b.md": "B"})
    ann.collect()
    write(team, {"victim.md": "V", "b.md": "V"})
    manifest = ann.folder / "manifest.json"
    new = new.replace("VICTIM", str(team / "victim.md"))
    manifest.write_text(manifest.read_text().replace(old, new))
    before = snapshot(team)
    assert "Cannot collect into" in ann.run(status=2).stderr
    assert snapshot(team) == before
