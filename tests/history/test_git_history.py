import json
import shutil
import subprocess

import pytest
from support.site import command, commit, git, note, write, write_memory

from mkdocs_agent_memory.history import log

LONG = "\n".join(f"Line {number} says something that stays." for number in range(12))


def day(number):
    return f"2026-03-{number:02}T10:00:00Z"


def told(history):
    return [(c.kind, c.memory.file, c.when.day, c.author) for c in history.changes]


def test_a_file_is_followed_through_its_life(tmp_path, history):
    memory = write_memory(tmp_path, {"a.md": note(LONG), "gone.md": note("Brief.")})
    commit(tmp_path, date=day(1))
    write(memory, {"a.md": note(LONG + "\nMore.")})
    commit(tmp_path, date=day(2), author="Bo")
    (memory / "a.md").rename(memory / "b.md")
    (memory / "gone.md").unlink()
    commit(tmp_path, date=day(3))
    found = history()
    assert told(found) == [
        ("renamed", "b.md", 3, "Ann"),
        ("deleted", "gone.md", 3, "Ann"),
        ("changed", "b.md", 2, "Bo"),
        ("added", "b.md", 1, "Ann"),
        ("added", "gone.md", 1, "Ann"),
    ]
    assert found.changes[0].old_file == "a.md"
    assert found.changes[1].texts == ("Brief.", "")
    assert found.notices == ()
    assert {change.author for change in history(author="Team").changes} == {"Team"}


def test_shared_frontmatter_does_not_make_a_rename(tmp_path, history):
    keys = {"metadata": f"\n  node_type: memory\n  type: feedback\n  originSessionId: {'a' * 36}"}
    memory = write_memory(tmp_path, {"tabs.md": note("Never use tabs.", **keys)})
    commit(tmp_path, date=day(1))
    (memory / "tabs.md").unlink()
    write(memory, {"deploy.md": note("Deploy on Tuesdays.", **keys)})
    commit(tmp_path, date=day(2))
    assert "\nR0" in git(tmp_path, "show", "--name-status")
    assert told(history())[:2] == [
        ("added", "deploy.md", 2, "Ann"),
        ("deleted", "tabs.md", 2, "Ann"),
    ]


def test_a_merge_credits_the_branch_and_shows_what_it_resolved(tmp_path, history):
    memory = write_memory(tmp_path, {"a.md": note(LONG), "c.md": "One."})
    commit(tmp_path, date=day(1))
    git(tmp_path, "checkout", "-b", "side")
    write(memory, {"a.md": note(LONG + "\nMore."), "c.md": "Two."})
    commit(tmp_path, date=day(3), author="Bo")
    git(tmp_path, "checkout", "main")
    (memory / "a.md").rename(memory / "b.md")
    write(memory, {"c.md": "Three."})
    commit(tmp_path, date=day(2))
    with pytest.raises(subprocess.CalledProcessError):
        git(tmp_path, "merge", "side")
    write(memory, {"c.md": "Four."})
    commit(tmp_path, date=day(4), author="Cy")
    found = history()
    assert {("changed", "b.md", 3, "Bo"), ("added", "b.md", 1, "Ann")} < set(told(found))
    assert found.by_key["shop/c"][0].texts == ("Three.\n", "Four.\n")
    assert [change.author for change in found.by_key["shop/c"]] == ["Cy", "Bo", "Ann", "Ann"]


def test_uncommitted_changes_count(tmp_path, history):
    files = {"a.md": "Old.", "b.md": "Moves.", "c.md": "Goes.", "crlf.md": "One\nTwo\n"}
    memory = write_memory(tmp_path, files)
    commit(tmp_path)
    write(memory, {"a.md": "New.", "d.md": "Comes.", "crlf.md": "One\r\nTwo\r\n"})
    (memory / "b.md").rename(memory / "moved.md")
    (memory / "c.md").unlink()
    for published in (False, True):
        changes = history(published=published, publish_diffs=True).changes
        assert {c.memory.file: c.kind for c in changes if c.basis == "unrecorded"} == {
            "a.md": "changed",
            "moved.md": "renamed",
            "c.md": "deleted",
            "d.md": "added",
        }


def test_odd_names_and_the_users_config_do_no_harm(tmp_path, home, history):
    names = ["a b.md", 'q"\\.md', "new\nline.md", ":(top)*.md", "日本語.md", "sub/:x.md"]
    config = "[log]\nfollow=true\nshowRoot=false\n[color]\nui=always\n[diff]\nrenames=copies\n"
    write(home, {".gitconfig": config})
    memory = write_memory(tmp_path, {name: f"Old {name}" for name in names})
    commit(tmp_path, date=day(1))
    write(memory, {name: f"New {name}" for name in names})
    commit(tmp_path, date=day(2))
    expected = {(kind, name) for name in names for kind in ("added", "changed")}
    assert {row[:2] for row in told(history())} == expected


def test_a_shallow_clone_does_not_call_everything_new(tmp_path, history):
    memory = write_memory(tmp_path / "origin", {"a.md": note(modified="2026-01-09"), "b.md": "B"})
    commit(tmp_path / "origin", date=day(1))
    write(memory, {"b.md": "C"})
    commit(tmp_path / "origin", date=day(2))
    git(tmp_path, "clone", "--depth=1", (tmp_path / "origin").as_uri(), "clone")
    found = history(tmp_path / "clone" / "projects")
    assert told(found) == [("changed", "b.md", 2, None), ("changed", "a.md", 9, None)]
    assert "shallow" in found.notices[0]


@pytest.mark.parametrize("state", ["none", "empty", "ignored", "no git"])
def test_without_history_there_are_dates_and_a_notice(tmp_path, history, monkeypatch, state):
    write_memory(tmp_path, {"a.md": note(modified="2026-01-09")})
    if state == "empty":
        git(tmp_path, "init")
    elif state != "none":
        write(tmp_path, {".gitignore": "projects" if state == "ignored" else ""})
        commit(tmp_path)
    if state == "no git":
        monkeypatch.setenv("PATH", str(tmp_path))
    found = history()
    assert [(change.basis, change.when.day) for change in found.changes] == [("date", 9)]
    assert ("Install git" if state == "no git" else "agent-memory snapshot") in found.notices[0]


def test_an_index_is_listed_only_for_news_of_its_own(tmp_path, history):
    memory = write_memory(tmp_path, {"MEMORY.md": "- [A](a.md)\n", "a.md": "A"})
    commit(tmp_path, date=day(1))
    write(memory, {"MEMORY.md": "- [A](a.md)\n- [B](b.md)\n", "b.md": "B"})
    commit(tmp_path, date=day(2))
    write(memory, {"MEMORY.md": "- [A](a.md)\n- [B](b.md)\n\nNever deploy.\n"})
    commit(tmp_path, date=day(3))
    assert [row[1:3] for row in told(history())] == [("MEMORY.md", 3), ("b.md", 2), ("a.md", 1)]


def test_history_is_bounded_and_says_so(tmp_path, history, monkeypatch):
    monkeypatch.setattr(log, "MAX_COMMITS", 2)
    for number, text in enumerate(["One", "x " * 3_000_000, "Three", "Four"], 1):
        write_memory(tmp_path, {"a.md": text})
        commit(tmp_path, date=day(number))
    found = history()
    assert [change.texts for change in found.changes] == [("Three\n", "Four\n"), None]
    assert "goes back" in found.notices[0]


def test_git_runs_no_more_often_for_more_files(tmp_path, history, monkeypatch):
    calls = tmp_path / "calls"
    script = f'#!/bin/sh\necho >> "{calls}"\nexec "{shutil.which("git")}" "$@"\n'
    (write(tmp_path / "bin", {"git": script}) / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    counts = []
    for size in (1, 30):
        for text in ("Old", "New"):
            for number in range(size):
                write_memory(tmp_path / str(size), {"a.md": text}, f"-p{number}")
            commit(tmp_path / str(size))
        calls.write_text("")
        assert len(history(tmp_path / str(size) / "projects").changes) == 2 * size
        counts.append(len(calls.read_text()))
    assert counts[0] == counts[1]


def test_the_command_lists_changes_since_a_time(tmp_path):
    memory = write_memory(tmp_path, {"a.md": "Wait 5 seconds.", "b.md": "B"})
    commit(tmp_path, date="2020-01-01T00:00:00Z")
    write(memory, {"a.md": "Wait 9 seconds.\x1b"})
    text = command("changes", "projects", "--since", "7d", "--diff", cwd=tmp_path).stdout
    assert "changed  shop/a.md" in text
    assert "Wait [-5-] {+9+} seconds" in text
    assert "b.md" not in text
    assert "\x1b" not in text
    done = command("changes", "projects", "--since=2019-12-31", "--format=json", cwd=tmp_path)
    assert json.loads(done.stdout)["changes"][-1] == {
        "kind": "added",
        "date": "2020-01-01T00:00:00+00:00",
        "basis": "git",
        "project": "shop",
        "file": "b.md",
        "old_file": None,
        "title": "B",
        "type": None,
        "author": "Ann",
        "withheld": None,
    }
    assert "7d" in command("changes", "--since", "soon", cwd=tmp_path, status=2).stderr
