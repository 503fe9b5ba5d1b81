"""The user's git config changes no output, and no memory steers the user's terminal."""

import json
import os
import re
import subprocess
import sys

import pytest
from support.site import command, commit, note, write, write_memory

ODD_CONFIG = """
[i18n]
logOutputEncoding = UTF-16
[color]
ui = always
diff = always
status = always
[diff]
orderFile = /nowhere
relative = true
renames = copies
renameLimit = 1
[log]
showRoot = false
follow = true
decorate = full
date = relative
abbrevCommit = true
[format]
pretty = fuller
[status]
branch = true
showUntrackedFiles = no
[mailmap]
file = ~/mailmap
"""


@pytest.mark.parametrize("where", ["home", "repository"])
def test_gits_config_changes_nothing(tmp_path, home, monkeypatch, where):
    shop = tmp_path / "shop"
    files = {".claude/memory/größe.md": note("See `src/old.py`."), "CLAUDE.md": "Test it."}
    commit(write(shop, {**files, "src/old.py": "pass\n"}), author="Zoë")
    (shop / "src/old.py").rename(shop / "src/new.py")
    commit(shop, date="2026-04-01T10:00:00Z")

    def outputs():
        lines = ("list", "changes --since 2000-01-01 --diff", "check --fail-on never")
        done = [command(*line.split(), "shop", "--format", "json", cwd=tmp_path) for line in lines]
        return [json.loads(one.stdout) for one in done]

    usual = outputs()
    assert usual[0]["memories"][0]["modified"].startswith("2026-03-04")
    assert usual[1]["changes"][0]["author"] == "Zoë"
    write(home, {"mailmap": "Somebody Else <dev@example.com>\n"})
    with (home / ".gitconfig" if where == "home" else shop / ".git/config").open("a") as config:
        config.write(ODD_CONFIG)
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert outputs() == usual


def test_direction_overrides_do_not_reach_the_terminal(tmp_path):
    odd = "a\u202eb\u2066c\u200f"
    text = note(f"{odd} שלום [[{odd}x]]", name=odd, description=odd)
    write_memory(tmp_path, {"a.md": text, f"{odd}.md": "", "MEMORY.md": f"- [{odd}](a.md)"})
    for line in (
        "list projects",
        "show shop/a.md projects",
        "check projects --fail-on never",
        "changes projects --diff",
        "build projects",
    ):
        done = command(*line.split(), cwd=tmp_path)
        assert not re.search("[\u202e\u2066\u200f]", done.stdout + done.stderr), line
        assert "\\u202e" in done.stdout + done.stderr, line


def test_context_is_escaped_on_a_terminal_and_exact_in_a_pipe(tmp_path):
    write(tmp_path, {"AGENTS.md": "a\u202eb\x1b[2J"})
    assert command("context", "--agent", "codex", cwd=tmp_path).stdout == "a\u202eb\x1b[2J"
    terminal, its_end = os.openpty()
    with open(terminal, "rb", buffering=0) as shown, open(its_end, "wb") as stdout:  # noqa: PTH123
        line = [sys.executable, "-m", "mkdocs_agent_memory.cli", "context", "--agent", "codex"]
        subprocess.run(line, cwd=tmp_path, stdout=stdout, check=True)
        assert shown.read(100).strip() == rb"a\u202eb\x1b[2J"
