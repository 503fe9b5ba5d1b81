"""A machine in trouble gives one clear message, and the sources stay as they were."""

import contextlib
import os
import shutil
import subprocess

import pytest
from support.site import (
    build,
    command,
    commit,
    configure,
    eventually,
    note,
    run,
    serving,
    write,
    write_memory,
)

from stress.served import contents

COLLECT = ("collect", "team", "--author", "Ann")


@pytest.fixture
def folder(tmp_path):
    write_memory(tmp_path, {f"{n}.md": note(f"Fact {n}. " * 200) for n in range(5)})
    configure(tmp_path)
    before = contents(tmp_path / "projects")
    yield tmp_path
    assert contents(tmp_path / "projects") == before


@pytest.fixture
def state(home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    (home / "state").mkdir()
    return home / "state"


@contextlib.contextmanager
def small_disk(path, options):
    path.mkdir(exist_ok=True)
    line = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", path]
    if not shutil.which("mount") or subprocess.run(line, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    try:
        yield path
    finally:
        subprocess.run(["umount", path], check=True)


def fill(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))


@pytest.mark.parametrize(
    ("options", "reason"),
    [("size=16k", "No space left"), ("size=2800k", "No space left"), ("ro", "Read-only")],
)
def test_site_dir_cannot_be_written(folder, options, reason):
    with small_disk(folder / "site", options):
        assert reason in run("mkdocs", "build", cwd=folder, status=1).stderr


@pytest.mark.parametrize("size", ["8k", "64k", "400k"])
@pytest.mark.long
def test_a_full_temporary_folder_costs_a_build_nothing(tmp_path, monkeypatch, size):
    """Workers hand over their results there."""
    write_memory(tmp_path, {f"{n}.md": note(f"Fact {n}. " * 200) for n in range(220)})
    configure(tmp_path)
    run("mkdocs", "build", "--site-dir", "usual", cwd=tmp_path)
    with small_disk(tmp_path / "temporary", f"size={size}") as disk:
        monkeypatch.setenv("TMPDIR", str(disk))
        run("mkdocs", "build", cwd=tmp_path)
        assert contents(tmp_path / "site") == contents(tmp_path / "usual")
        assert not list(disk.iterdir())


def test_serve_recovers_once_its_disk_has_room(tmp_path, monkeypatch):
    memory = write_memory(tmp_path, {"a.md": note("First.")})
    configure(tmp_path)
    with small_disk(tmp_path / "temporary", "size=20m") as disk:
        monkeypatch.setenv("TMPDIR", str(disk))
        with serving(tmp_path) as server:
            fill(disk)
            write(memory, {"a.md": note("Second. " * 20_000)})
            eventually(lambda: [server.get("memory/projects/shop/a/")] and "space" in server.log)
            (disk / "filler").unlink()
            write(memory, {"a.md": note("Third.")})
            eventually(lambda: "Third." in server.get("memory/projects/shop/a/"), 20)


@pytest.mark.parametrize(("options", "reason"), [("size=8k", "No space left"), ("ro", "Read-only")])
def test_the_state_folder_cannot_be_written(folder, state, options, reason):
    with small_disk(state, options):
        fill(state)
        for arguments in (["snapshot"], COLLECT):
            said = command(*arguments, cwd=folder, status=2).stderr
            assert reason in said
            assert str(state) in said
        with serving(folder) as server:
            assert "Fact 1." in server.get("memory/projects/shop/1/")
            eventually(lambda: "No snapshot was taken" in server.log)


@pytest.mark.parametrize("part", ["**/*", "**/objects/**/*", "**/refs/heads/*", "**/HEAD"])
def test_the_snapshots_are_corrupt(folder, state, part):
    command("snapshot", cwd=folder)
    for file in filter(os.path.isfile, state.glob(part)):
        file.unlink()
        file.write_bytes(b"\xff\x00 damage")
    with serving(folder) as server:
        assert "Fact 1." in server.get("memory/projects/shop/1/")
        eventually(lambda: "No snapshot was taken" in server.log)
    said = command("snapshot", cwd=folder, status=2).stderr
    assert str(state) in said
    assert "damaged" in said


def test_the_state_of_collect_is_corrupt(folder, state):
    write(state, {"mkdocs-agent-memory/collect.json": b"\xff\x00 damage"})
    assert "collect.json is damaged" in command(*COLLECT, cwd=folder, status=2).stderr


def test_git_is_missing(folder, monkeypatch):
    commit(folder)
    monkeypatch.setenv("PATH", str(folder / "docs"))
    site = build(folder)
    assert len(site.files()) == 5
    assert site.holding("Install git")
    assert "git is not installed" in command("snapshot", cwd=folder, status=2).stderr
