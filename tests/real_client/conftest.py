import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from real_client.mock_api import MockApi, running
from support.site import git, write

from mkdocs_agent_memory.sources.slugs import claude_slug

FALLBACK_TUNNELS = {"tunl0", "sit0", "gre0", "gretap0", "erspan0", "ip_vti0", "ip6_vti0"}
FALLBACK_TUNNELS |= {"ip6tnl0", "ip6gre0"}
"""A kernel that has their modules puts these, unconnected, into every new namespace."""


class Person:
    """A scratch home, and programs that see nothing of this process's environment."""

    def __init__(self, home, programs, api):
        self.home = home
        (home / "tmp").mkdir(parents=True)
        self.variables = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": f"{programs}:{os.environ['PATH']}",
            "PYTHONPATH": os.environ["PYTHONPATH"],
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",  # or a 401 is retried for minutes
        }

    def run(self, *line, cwd=None, stdin="", status=0):
        done = subprocess.run(
            list(map(str, line)),
            cwd=cwd or self.home,
            env=self.variables,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def checkout(self, name, memories):
        """A repository with the remote that everyone's of that name has, and its memory."""
        folder = self.home / name
        git(self.home, "init", name)
        git(folder, "remote", "add", "origin", f"https://git.example.com/team/{name}.git")
        write(self.home / ".claude/projects" / claude_slug(str(folder)) / "memory", memories)
        return folder


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """A folder for PATH, with `claude` and `agent-memory`. The only way to the client."""
    interfaces = {name for _, name in socket.if_nameindex()} - FALLBACK_TUNNELS
    if interfaces != {"lo"} or "REAL_CLIENT" not in os.environ:
        pytest.fail(
            "The client runs only in a network namespace: use `make real-client`.", pytrace=False
        )
    folder = tmp_path_factory.mktemp("programs")
    (folder / "claude").symlink_to(Path(os.environ["REAL_CLIENT"]).resolve(strict=True))
    (folder / "agent-memory").symlink_to(Path(sys.executable).with_name("agent-memory"))
    return folder


@pytest.fixture
def api(programs):
    with running(MockApi()) as server:
        yield server


@pytest.fixture
def person(tmp_path, programs, api):
    return lambda login: Person(tmp_path / login, programs, api)
