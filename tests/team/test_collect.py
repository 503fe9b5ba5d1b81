import json
import shutil

import pytest
from support.site import configure, holding, note, write

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def test_a_second_run_changes_no_byte(ann, team, snapshot):
    ann.project("shop", {"a.md": "![x](x.png)", "x.png": PNG, "unused.png": PNG, "dump.sql": "x"})
    assert ann.collect()["added"] == ["shop/a.md", "shop/x.png"]
    before = snapshot(team)
    again = ann.collect()
    assert again["added"] == again["changed"] == again["removed"] == []
    assert snapshot(team) == before


def test_a_later_day_changes_only_the_day(ann):
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    manifest = ann.folder / "manifest.json"
    text = manifest.read_text()
    manifest.write_text(text.replace(f'"{json.loads(text)["collected"]}"', '"2020-01-02"'))
    assert manifest.read_text() != text
    ann.collect()
    assert manifest.read_text() == text


def test_a_dry_run_writes_nothing_anywhere(ann, tmp_path, snapshot):
    memory = ann.project("shop", {"a.md": "A", "b.md": "B"})
    before = snapshot(tmp_path)
    assert "add     shop/a.md" in ann.run("--dry-run").stdout
    assert snapshot(tmp_path) == before
    ann.collect()
    (memory / "b.md").unlink()
    before = snapshot(tmp_path)
    assert ann.collect("--dry-run", "--project", "shop")["removed"] == ["shop/b.md"]
    assert snapshot(tmp_path) == before


def test_deletions_reach_only_its_own_files(ann):
    memory = ann.project("shop", {"a.md": "A", "deep/b.md": "![](x.png)", "deep/x.png": PNG})
    ann.collect()
    write(ann.folder, {"shop/by-hand.md": "Mine"})
    (memory / "deep/b.md").unlink()
    write(memory, {"a.md": "New"})
    assert ann.collect()["changed"] == ["shop/a.md"]
    assert ann.files() == {"shop/a.md", "shop/by-hand.md"}
    assert not (ann.folder / "shop/deep").exists()


@pytest.mark.parametrize("how", ["withheld", "deleted"])
def test_a_project_with_nothing_left_is_removed(ann, team, how):
    ann.project("other", {"a.md": "A"})
    memory = ann.project("zebra", {"MEMORY.md": "- [A](a.md)", "a.md": "A"})
    ann.collect()
    write(memory, {"a.md": note(private="true")})
    for file in memory.iterdir() if how == "deleted" else ():
        file.unlink()
    ann.collect()
    assert holding(team, "zebra") == []


def test_what_is_missing_or_unreadable_is_not_deleted(ann, team, snapshot):
    shop = ann.project("shop", {"a.md": "![](x.png)", "x.png": PNG, "b.md": "B"})
    api = ann.project("api", {"a.md": "A"})
    ann.collect()
    files = ann.files()
    shutil.rmtree(api.parent)
    write(shop, {"b.md": b"\0\1\2\3" * 9, "x.png": b"cut"})
    report = ann.collect()
    assert report["kept"] == ["api/a.md", "shop/b.md", "shop/x.png"]
    assert ann.files() == files
    before = snapshot(team)
    shutil.rmtree(ann.home / ".claude")
    assert "No memory was found" in ann.run().stderr
    assert "does not exist" in ann.run(ann.home / "gone", status=2).stderr
    assert snapshot(team) == before


def test_a_copy_goes_once_its_original_is_a_link_out(ann):
    shop = ann.project("shop", {"a.md": "A", "b.md": "B", "d/c.md": "C"})
    ann.collect()
    for name in ("b.md", "d"):
        (shop / name).symlink_to((shop / name).rename(ann.home / name))
    assert ann.collect()["removed"] == ["shop/b.md", "shop/d/c.md"]


def test_an_unreadable_file_that_is_excluded_goes(ann):
    memory = ann.project("shop", {"a.md": "A", "b.md": "B"})
    ann.collect()
    write(memory, {"b.md": ""})
    configure(ann.home, sources=None, exclude=["b.md"])
    assert ann.collect()["removed"] == ["shop/b.md"]


def test_a_run_with_other_sources_keeps_the_first_run(ann):
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    ann.collect(write(ann.home / "notes/shop/memory", {"a.md": "Other"}))
    ann.collect()
    assert ann.files() == {"shop/a.md", "shop--2/a.md"}


def test_the_choice_of_projects_is_remembered(ann, team, tmp_path):
    for name in ("shop", "api", "diary"):
        ann.project(name, {"a.md": "See [[diary/quokka]]."})
    ann.project("diary", {"quokka.md": "Q"})
    ann.collect("--project", "shop", "--project", "api")
    ann.project("new", {"a.md": "A"})
    ann.collect()
    assert ann.files() == {"shop/a.md", "api/a.md"}
    assert holding(team, "quokka") == holding(team, "diary") == []
    ann.team = team.rename(tmp_path / "cloned-again")
    ann.collect()
    assert ann.files() == {"shop/a.md", "api/a.md"}
    assert "Choose from" in ann.run("--project", "shpo", status=2).stderr
    assert ann.collect("--project", "shop")["removed"] == ["api/a.md"]
    ann.collect("--all-projects")
    ann.collect()
    assert len(ann.files()) == 5


def test_two_machines_of_one_author(ann, laptop, team, read):
    desk = laptop("desk", "Ann")
    ann.project("shop", {"a.md": "Laptop"})
    memory = desk.project("shop", {"a.md": "Desk", "b.md": "B"})
    ann.collect()
    desk.collect()
    (memory / "b.md").unlink()
    desk.collect()
    assert {key: m.body.text.value for key, m in read(team)[0].files.items()} == {
        "shop/by--ann/a": "Laptop",
        "shop/by--ann/part--2/a": "Desk",
    }


def test_inside_the_team_repository_its_rules_apply_to_ones_own_memory(ann, laptop, team):
    bob = laptop("bob", "Bob")
    bob.project("api", {"bobs.md": "B"})
    bob.collect()
    configure(team.parent, sources=["team"], exclude=["shop/draft.md"])
    ann.project("shop", {"a.md": "A", "draft.md": "D"})
    ann.collect(cwd=team.parent)
    assert ann.files() == {"shop/a.md"}


def test_the_team_folder_may_not_overlap_a_source(ann, laptop, team, tmp_path):
    memory = ann.project("shop", {"a.md": "A"})
    ann.collect()
    assert "holds the source" in ann.run(team, status=2).stderr
    ann.team = tmp_path / "second"
    assert "other people's memory" in ann.run(team, status=2).stderr
    for place, words in ((memory / "team", "lies in the source"), (ann.home, "holds the")):
        ann.team = place
        assert words in ann.run(status=2).stderr


@pytest.mark.parametrize("author", ["../../up", "con", "设计", "!!!"])
def test_any_name_is_one_folder(ann, team, read, author):
    ann.author = author
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    assert ann.folder.resolve().parent.parent == team
    assert [memory.folder.author for memory in read(team)[0].memories()] == [author]


def test_a_blank_name_is_refused(ann):
    ann.author = " "
    assert "The author must be" in ann.run(status=2).stderr


@pytest.mark.parametrize(("text", "words"), [("{", "damaged"), ('{"version": 2}', "newer")])
def test_a_state_that_cannot_be_read_stops_the_run(ann, text, words):
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    (state,) = ann.home.rglob("collect.json")
    state.write_text(text)
    assert words in ann.run(status=2).stderr


def test_a_folder_that_moved_behind_a_symlink_is_still_mirrored(ann):
    memory = ann.project("shop", {"a.md": note(), "b.md": note()})
    ann.collect()
    (ann.home / ".claude").symlink_to((ann.home / ".claude").rename(ann.home / "dotfiles"))
    write(memory, {"a.md": note(private="true")})
    ann.collect()
    assert ann.files() == {"shop/b.md"}


def test_a_copy_from_a_folder_that_moved_is_pointed_out(ann):
    ann.project("shop", {"a.md": note()})
    ann.collect()
    moved = (ann.home / ".claude").rename(ann.home / "dotfiles")
    assert "If that folder has moved, delete this copy" in ann.run(moved).stderr


def test_a_file_that_collect_did_not_write_is_not_replaced(ann):
    memory = ann.project("shop", {"a.md": note()})
    ann.collect()
    write(ann.folder, {"shop/mine.md": "By hand"})
    write(memory, {"mine.md": note()})
    assert "collect did not write it" in ann.run(status=2).stderr
    assert (ann.folder / "shop/mine.md").read_text() == "By hand"
