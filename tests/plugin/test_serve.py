import errno
import json
import shutil
import threading
import time

import pytest
from support.site import configure, eventually, note, serving, write, write_memory

from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.plugin import watcher
from mkdocs_agent_memory.sources.discover import discover

SHOP = "memory/projects/shop/"


def test_every_change_shows_without_a_restart(tmp_path):
    memory = write_memory(tmp_path, {"a.md": note("First.")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        write(memory, {"a.md": note("Second."), "sub/b.md": note("Added.")})
        eventually(lambda: "Second." in server.get(SHOP + "a/"))
        eventually(lambda: "Added." in server.get(SHOP + "sub/b/"))
        (memory / "sub/b.md").rename(memory / "sub/c.md")
        eventually(lambda: "Added." in server.get(SHOP + "sub/c/"))
        old = server.get(SHOP + "sub/b/")
        assert "Added." not in old
        assert SHOP + "sub/c/" in old  # it leads to the new URL
        (memory / "a.md").unlink()
        eventually(lambda: not server.get(SHOP + "a/"))
        write_memory(tmp_path, {"d.md": note("New project.")}, "-home-dev-blog")
        eventually(lambda: "New project." in server.get("memory/projects/blog/d/"))
        shutil.rmtree(tmp_path / "projects")
        eventually(lambda: "No memory to show" in server.get("memory/"))
        for text in ("Recreated.", "Still watched."):
            write(memory, {"a.md": note(text)})
            eventually(lambda text=text: text in server.get(SHOP + "a/"))


@pytest.mark.parametrize(
    ("module", "has_config", "arguments"),
    [
        ("mkdocs", True, []),
        ("mkdocs", True, ["--clean"]),
        ("mkdocs", True, ["--dirty"]),
        ("mkdocs_agent_memory.cli", True, []),
        ("mkdocs_agent_memory.cli", True, ["projects"]),
        ("mkdocs_agent_memory.cli", False, ["projects"]),
        ("mkdocs_agent_memory.cli", False, ["--source", "projects"]),
        ("mkdocs_agent_memory.cli", False, ["projects", "--published"]),
    ],
)
def test_edits_show_however_serve_was_started(tmp_path, module, has_config, arguments):
    memory = write_memory(tmp_path, {"a.md": note("First.")})
    if has_config:
        configure(tmp_path, plugins=["search"], mount="")
    with serving(tmp_path, *arguments, module=module) as server:
        for text in ("Second.", "Third."):
            write(memory, {"a.md": note(text)})
            eventually(lambda text=text: text in server.get("projects/shop/a/"))


def test_a_named_source_still_follows_the_config(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "b.md": note()})
    configure(tmp_path, sources=None)
    with serving(tmp_path, "projects", "--published", module="mkdocs_agent_memory.cli") as server:
        assert server.get(SHOP + "b/")
        configure(tmp_path, sources=None, exclude=["shop/b.md"])
        eventually(lambda: not server.get(SHOP + "b/"))
        assert server.get(SHOP + "a/")


def test_the_first_memory_of_a_machine_appears(tmp_path, home):
    with serving(tmp_path, module="mkdocs_agent_memory.cli") as server:
        assert "~/.claude/projects" in server.get()
        write_memory(home / ".claude", {"a.md": note("Hello.")})
        eventually(lambda: "Hello." in server.get("projects/shop/a/"))


def test_a_growing_transcript_rebuilds_nothing(tmp_path):
    memory = write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    with serving(tmp_path) as server:
        for number in range(20):
            with (memory.parent / "talk.jsonl").open("a") as transcript:
                transcript.write("{}\n")
            write(memory, {f"../{number}/tool-results/x.txt": "", "logs/today.md": str(number)})
            time.sleep(0.1)
        assert "Detected file changes" not in server.log
        write(memory, {"a.md": note("Changed.")})
        eventually(lambda: "Detected file changes" in server.log)


def test_loopback_shows_the_withheld_marked(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "me.md": note("Mine.", type="user")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        assert "Not published." in server.get(SHOP + "me/")
        assert "not published" in server.get(SHOP)


@pytest.mark.parametrize(
    ("arguments", "how"),
    [
        ([], {"host": "0.0.0.0"}),
        (["--clean"], {}),
        (["--published"], {"module": "mkdocs_agent_memory.cli"}),
    ],
)
def test_otherwise_serve_shows_the_published_site(tmp_path, arguments, how):
    memory = write_memory(tmp_path, {"a.md": note(), "b.md": note(), "me.md": note(type="user")})
    configure(tmp_path)
    with serving(tmp_path, *arguments, **how) as server:
        assert server.get(SHOP + "b/")
        assert not server.get(SHOP + "me/")
        write(memory, {"b.md": note(private="true")})
        eventually(lambda: not server.get(SHOP + "b/"))


def test_dirty_serve_keeps_titles_and_drops_old_pages(tmp_path):
    files = {"a.md": note(name="A title"), "b.md": note(name="Going away")}
    memory = write_memory(tmp_path, files)
    write(tmp_path, {"docs/index.md": "# Home"})
    configure(tmp_path, plugins=["search"])
    with serving(tmp_path, "--dirty", host="0.0.0.0") as server:
        write(tmp_path, {"docs/index.md": "# Changed"})
        write(memory, {"b.md": note(name="Going away", private="true")})
        eventually(lambda: not server.get(SHOP + "b/"))
        assert "<title>A title - Test</title>" in server.get(SHOP + "a/")
        titles = [e["title"] for e in json.loads(server.get("search/search_index.json"))["docs"]]
        assert titles.count("A title") == 1
        assert "Going away" not in titles


def test_a_system_that_is_out_of_watches_is_polled(tmp_path, monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watcher.Observer, "schedule", refuse)
    monkeypatch.setattr(watcher, "_POLL_SECONDS", 0.01)
    caplog.set_level("INFO", watcher.log.name)
    memory, rebuilt = write_memory(tmp_path, {"a.md": note()}), threading.Event()
    settings = Settings((Source(memory),))
    running = watcher.Watcher(
        settings, watcher.survey_all(settings, discover(settings)), rebuilt.set
    )
    try:
        eventually(lambda: "so polling instead" in caplog.text)
        write(memory, {"b.md": note()})
        assert rebuilt.wait(30)
    finally:
        running.stop()
    assert len(caplog.records) == 1
