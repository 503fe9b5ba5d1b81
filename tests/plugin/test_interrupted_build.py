"""`agent-memory build` keeps the last good site until the new one is whole."""

import os
import signal

import pytest
from stress.served import contents
from support import launcher
from support.site import Built, command, configure, eventually, note, write, write_memory

HOOK = """
import pathlib, time

def on_post_page(output, **_):
    pathlib.Path("writing").touch()
    while pathlib.Path("hold").exists():
        time.sleep(0.02)
"""
CLI, BUILD = "mkdocs_agent_memory.cli", ["build", "-d", "out/site"]


@pytest.fixture
def folder(tmp_path):
    """With a site that has been built, and memory that has changed since."""
    memory = write_memory(tmp_path, {"old.md": note()})
    configure(write(tmp_path, {"hook.py": HOOK}), {"hooks": ["hook.py"]})
    command(*BUILD, cwd=tmp_path)
    write(tmp_path, {"out/site/.git/HEAD": "mine"})
    (memory / "old.md").rename(memory / "new.md")
    (tmp_path / "writing").unlink()
    return tmp_path


@pytest.fixture
def start(folder):
    """Starts a build, which stops half way for as long as the file `hold` is there."""
    processes = []

    def start():
        processes.append(launcher.start(CLI, BUILD, folder, [folder / f"log{len(processes)}"] * 2))
        eventually((folder / "writing").exists)
        return processes[-1]

    write(folder, {"hold": ""})
    yield start
    for process in processes:
        process.kill()
        process.join()


def status(process):
    process.join(60)
    assert process.exitcode is not None
    return process.exitcode


def assert_replaced(folder):
    site = Built(folder / "out/site")
    assert site.files() == {"new.md"}
    assert not (site.mount / "projects/shop/old").exists()
    assert (site.path / ".git/HEAD").read_text() == "mine"
    assert [path.name for path in (folder / "out").iterdir()] == ["site"]


def test_a_stopped_build_leaves_the_last_site(folder, start):
    before = contents(folder / "out")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        build = start()
        os.kill(build.pid, number)
        assert status(build) != 0
        now = contents(folder / "out")
        if number == signal.SIGKILL:
            now = {path: data for path, data in now.items() if path.startswith("site/")}
        assert now == before
        (folder / "writing").unlink()
    (folder / "hold").unlink()
    command(*BUILD, cwd=folder)
    assert_replaced(folder)


def test_two_builds_take_turns(folder, start):
    builds = [start(), start()]
    eventually(lambda: "Waiting for another build" in (folder / "log1").read_text())
    (folder / "hold").unlink()
    assert list(map(status, builds)) == [0, 0]
    assert_replaced(folder)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_signal_between_two_renames(folder, name):
    hook = f"""
import os, signal, sys

def stop(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith("new/memory"):
        os.kill(os.getpid(), signal.{name})

sys.addaudithook(stop)
"""
    write(folder, {"hook.py": hook})
    assert launcher.launch(CLI, BUILD, folder).returncode != 0
    if name == "SIGTERM":
        assert Built(folder / "out/site").files() == {"new.md"}
        assert [path.name for path in (folder / "out").iterdir()] == ["site"]
    write(folder, {"hook.py": ""})
    command(*BUILD, cwd=folder)
    assert_replaced(folder)


def test_a_failed_build_leaves_the_last_site(folder):
    before = contents(folder / "out")
    write(folder, {"docs/index.md": "[Broken](nowhere.md)"})
    command(*BUILD, "--strict", cwd=folder, status=2)
    assert contents(folder / "out") == before


def test_a_site_dir_that_is_a_link_stays_one(folder):
    (folder / "link").symlink_to("out/site")
    command("build", "-d", "link", cwd=folder)
    assert (folder / "link").is_symlink()
    assert_replaced(folder)


def test_no_draft_is_made_in_a_source(tmp_path):
    memory = write_memory(tmp_path, {"a.md": note()})
    changed = memory.stat().st_mtime_ns
    done = command("build", "projects", "-d", memory / "out", cwd=tmp_path, status=2)
    assert "lies in the source" in done.stderr
    assert memory.stat().st_mtime_ns == changed
