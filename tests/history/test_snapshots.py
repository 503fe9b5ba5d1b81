import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest
from support.site import build, command, commit, configure, git, note, write, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.cache import NO_CACHE
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.history import record, store


@pytest.fixture
def take(tmp_path):
    def take(source=tmp_path / "projects", **options):
        settings = Settings(sources=(Source(source),), **options)
        return list(record(pipeline.read(settings), settings, NO_CACHE).result().notices)

    return take


def commits():
    return int(store.git("rev-list", "--count", "HEAD"))


def test_the_first_snapshot_keeps_known_dates_and_later_ones_have_diffs(tmp_path, take, history):
    files = {"a.md": note("Old.", modified="2026-01-09"), 'b"\n.md': "B", "c.md": "Goes."}
    memory = write_memory(tmp_path, files)
    for file in memory.iterdir():
        os.utime(file, (86_400, 86_400))
    assert "Recorded 3 files" in take()[0]
    first = history()
    assert [(c.basis, c.when.year) for c in first.changes] == [
        ("date", 2026),
        *[("date", 1970)] * 2,
    ]
    assert (first.notices, take(), commits()) == ((), [], 1)
    write(memory, {"a.md": note("New."), "d.md": "Comes."})
    (memory / 'b"\n.md').rename(memory / "moved.md")
    (memory / "c.md").unlink()
    take()
    later = {c.kind: c.texts for c in history().changes if c.basis == "snapshot"}
    assert later == {
        "changed": ("Old.\n", "New.\n"),
        "added": ("", "Comes."),
        "renamed": ("B\n", "B\n"),
        "deleted": ("Goes.", ""),
    }
    assert store.home().stat().st_mode & 0o777 == 0o700


def test_what_is_missing_or_unreadable_is_not_deleted(tmp_path, take, history):
    memory = write_memory(tmp_path, {"a.md": "A", "b.md": "B"})
    other = write_memory(tmp_path, {"c.md": "C"}, "-other")
    take()
    other.rename(tmp_path / "away")
    write(memory, {"b.md": b"\0\1\2\3\4"})
    assert take() == []
    (tmp_path / "away").rename(other)
    write(memory, {"b.md": "B"})
    assert take() == []
    assert {change.basis for change in history().changes} == {"date"}


def test_only_memory_that_git_does_not_track_is_recorded(tmp_path, take):
    write_memory(tmp_path, {"a.md": "A"})
    write(tmp_path, {".gitignore": "-ignored"})
    commit(tmp_path)
    assert take() == []
    assert not store.home().exists()
    write_memory(tmp_path, {"b.md": "B"}, "-ignored")
    assert "Recorded 1 file" in take()[0]


def test_nothing_is_written_by_a_build_or_when_switched_off(tmp_path, take):
    write_memory(tmp_path, {"a.md": "A"})
    built = build(tmp_path)
    assert "No history is recorded" in built.page("memory/changes/").text
    command("changes", cwd=tmp_path)
    assert take(snapshots=False) == []
    configure(tmp_path, history={"snapshots": False})
    assert "switched off" in command("snapshot", cwd=tmp_path, status=2).stderr
    assert not store.home().exists()


def test_the_state_folder_is_never_in_a_source(tmp_path, take, monkeypatch):
    memory = write_memory(tmp_path, {"a.md": "A"})
    monkeypatch.setenv("XDG_STATE_HOME", str(memory / "state"))
    assert "lies in the source" in take()[0]
    assert not (memory / "state").exists()


def test_an_unusable_state_folder_gives_one_line(tmp_path, take, history, monkeypatch):
    write_memory(tmp_path, {"a.md": "A"})
    monkeypatch.setenv("XDG_STATE_HOME", str(write(tmp_path, {"file": ""}) / "file"))
    (line,) = take()
    assert "cannot be written" in line
    assert len(history().changes) == 1


def test_the_users_git_setup_is_ignored(tmp_path, home, take, monkeypatch):
    write_memory(tmp_path, {"a.md": "A"})
    write(home, {".gitconfig": "not a config ["})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(tmp_path / "elsewhere"))
    assert "Recorded" in take()[0]
    assert not (tmp_path / "elsewhere").exists()


def test_several_at_once_make_one_snapshot(tmp_path):
    write_memory(tmp_path, {f"{number}.md": "Text" for number in range(50)})
    line = [
        sys.executable,
        "-m",
        "mkdocs_agent_memory.cli",
        "snapshot",
        "projects",
        "--format=json",
    ]
    running = [subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE) for _ in range(3)]
    assert sorted(json.loads(one.communicate()[0])["files"] for one in running) == [0, 0, 50]
    assert commits() == 1


def test_what_a_killed_snapshot_leaves_is_cleared(tmp_path, take):
    memory = write_memory(tmp_path, {"a.md": "A"})
    write(store.home(), {"draft/git/HEAD": "half", "lock": ""})
    take()
    half = b"commit refs/heads/main\ncommitter x <> 1 +0000\ndata 0\nfrom HEAD^0\ndeleteall\n"
    with pytest.raises(OSError, match="stream ends early"):
        store.git("fast-import", "--done", stdin=half)
    write(store.repository(), {"refs/heads/main.lock": "", "HEAD.lock": ""})
    write(memory, {"a.md": "B"})
    assert "Recorded 1 file" in take()[0]
    assert commits() == 2
    store.git("fsck", "--strict")


def test_version_1_as_documented_opens_and_a_newer_one_is_left_alone(tmp_path, take, history):
    memory = write_memory(tmp_path, {"a.md": "New."})
    folder = hashlib.sha256(bytes(memory.resolve())).hexdigest()[:16]
    work = write(tmp_path / "work", {f"{folder}/a.md": "Old."})
    git(work, "init")
    git(work, "add", "-A")
    git(work, "commit", "-m", json.dumps({"first": [f"{folder}/"], "times": {f"{folder}/a.md": 9}}))
    write(store.home(), {"version": "1\n"})
    git(store.home(), "clone", "--bare", work, "snapshots.git")
    assert store.home().parts[-2:] == ("mkdocs-agent-memory", "history")
    take()
    changed, first = history().changes
    assert (changed.basis, changed.texts) == ("snapshot", ("Old.\n", "New.\n"))
    assert (first.basis, first.when.timestamp()) == ("date", 9)

    write(store.home(), {"version": "2\n"})
    shutil.rmtree(store.repository())
    assert "newer release" in take()[0]
    assert "newer release" in history().notices[0]
    assert not store.repository().exists()
