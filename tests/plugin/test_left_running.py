"""`serve` guards private memory while it runs, and leaves nothing behind when it is stopped."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from support.site import configure, eventually, note, run, serving, write, write_memory

from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.history import store

CLI = "mkdocs_agent_memory.cli"
PRIVATE = "/memory/projects/shop/me/"


@pytest.fixture
def folder(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "me.md": note("Mine.", type="user")})
    configure(tmp_path)
    return tmp_path


def ask(server, path, host):
    """Our own server on loopback, with any Host header or none."""
    connection = http.client.HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=60)
    with contextlib.closing(connection):
        connection.putrequest("GET", path, skip_host=True)
        if host is not None:
            connection.putheader("Host", host)
        connection.endheaders()
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.mark.parametrize(
    ("module", "arguments"),
    [("mkdocs", []), ("mkdocs", ["--no-livereload"]), ("properdocs", []), (CLI, [])],
)
def test_the_local_view_answers_loopback_names_only(folder, module, arguments):
    others = (
        *("other.example", "other.example:8000", "localhost.other.example", "0.0.0.0"),
        *("127.0.0.1.other.example", "localhost:80@other.example", "[::1", "[]", "", None),
    )
    with serving(folder, *arguments, module=module) as server:
        eventually(lambda: server.get("memory/"))
        for host in ("localhost", "LocalHost.:8000", "127.0.0.1:1", "127.0.0.2", "[::1]:8000"):
            assert "Mine." in ask(server, PRIVATE, host)[1]
        for host in others:
            for path in (PRIVATE, "/memory/catalog.json", "/missing", "/livereload/0/0"):
                status, text = ask(server, path, host)
                assert status == 403
                assert "--published" in text


def test_the_published_view_answers_any_name(folder):
    with serving(folder, "--published", module=CLI) as server:
        assert ask(server, "/memory/projects/shop/a/", "other.example")[0] == 200
        assert ask(server, PRIVATE, "other.example")[0] == 404


@pytest.mark.parametrize(
    ("module", "arguments", "status"), [("mkdocs", [], 1), ("mkdocs", ["--clean"], 1), (CLI, [], 2)]
)
def test_a_port_in_use_is_reported_before_the_build(folder, module, arguments, status):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run(
            module, "serve", "-a", f"127.0.0.1:{port}", *arguments, cwd=folder, status=status
        )
    assert f"Port {port} of 127.0.0.1 is in use. Choose another with -a" in done.stderr
    assert "Cleaning site directory" not in done.stderr


HOLDS_THE_BUILD = """
import pathlib, time

def on_post_page(output, **_):
    pathlib.Path("writing").touch()
    time.sleep(600)
"""


@pytest.mark.parametrize(
    ("module", "stop", "is_building"),
    [
        ("mkdocs", "terminal", False),
        ("mkdocs", "SIGTERM", True),
        (CLI, "terminal", True),
        (CLI, "SIGTERM", False),
    ],
)
def test_nothing_is_left_behind(folder, module, stop, is_building):
    if is_building:
        configure(write(folder, {"hook.py": HOLDS_THE_BUILD}), {"hooks": ["hook.py"]})
    temporary = folder / "temporary"
    temporary.mkdir()
    terminal, its_end = os.openpty()
    os.set_blocking(terminal, False)
    shown = bytearray()

    def in_the_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        os.login_tty(its_end)

    def is_ready():
        with contextlib.suppress(BlockingIOError):
            shown.extend(os.read(terminal, 65536))
        return b"Serving on" in shown or (folder / "writing").exists()

    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    process = subprocess.Popen(
        [sys.executable, "-m", module, "serve", "-a", address],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=in_the_terminal,
    )
    os.close(its_end)
    try:
        eventually(is_ready)
        assert list(temporary.glob("mkdocs_*/*"))
        children = psutil.Process(process.pid).children(recursive=True)
        if stop == "terminal":
            os.close(terminal)
        else:
            process.terminate()
        process.wait(30)
    finally:
        process.kill()
        if stop != "terminal":
            os.close(terminal)
    assert list(temporary.iterdir()) == []
    assert [child for child in children if child.is_running()] == []


@pytest.mark.skipif(sys.platform != "linux", reason="filters the events of inotify")
def test_a_new_project_shows_with_the_events_of_macos(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    with serving(folder, module="support.as_on_macos") as server:
        for name in ("blog", "wiki"):
            project = folder / f"projects/-home-dev-{name}"
            write(project, {"memory/b.md": note("New project.")})
            eventually(lambda name=name: server.get(f"memory/projects/{name}/b/"), 20)
        write(project, {"memory/deep/c.md": note("New folder.")})
        eventually(lambda: server.get("memory/projects/wiki/deep/c/"), 20)
        assert "dropped DirCreatedEvent" in server.log


@pytest.mark.skipif(workers._cores() < 2, reason="one core gets no workers")
def test_no_worker_outlives_a_server_that_is_stopped_in_its_build(tmp_path):
    write_memory(
        tmp_path, {f"{n}.md": note(f"- Fact {n}, *stressed*.\n" * 500) for n in range(240)}
    )
    line = [sys.executable, "-m", CLI, "serve", "projects", "-a", "127.0.0.1:0"]
    with psutil.Popen(line, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:

        def busy_children():
            with contextlib.suppress(psutil.NoSuchProcess):
                return [one for one in process.children() if sum(one.cpu_times()[:2]) > 0.1]

        try:
            children = eventually(busy_children)
        finally:
            process.terminate()
    assert [child for child in children if child.is_running()] == []


@pytest.mark.skipif(workers._cores() < 2, reason="one core gets no workers")
def test_a_worker_that_outlives_a_kill_does_not_keep_the_port(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    with store.writing(), serving(tmp_path) as server:  # the worker waits for this lock
        address = "127.0.0.1", urlsplit(server.url).port
        os.kill(server.pid, signal.SIGKILL)
        eventually(lambda: not psutil.pid_exists(server.pid))
        socket.create_server(address).close()
