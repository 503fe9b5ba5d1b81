"""A commit whose date git cannot read, as some imports from other systems leave."""

import os

from support.site import commit, git, write

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source


def test_a_project_without_memory_is_then_dated_by_its_files(tmp_path):
    root = write(tmp_path / "bare", {"AGENTS.md": "Bare words."})
    commit(root)
    tree = git(root, "rev-parse", "HEAD^{tree}").strip()
    who = "Ann <ann@example.com>"
    write(tmp_path, {"raw": f"tree {tree}\nauthor {who}\ncommitter {who} 1 +0000\n\nImport\n"})
    undated = git(root, "hash-object", "-w", "-t", "commit", "--literally", tmp_path / "raw")
    git(root, "update-ref", "HEAD", undated.strip())
    os.utime(root / "AGENTS.md", (86_400, 86_400))

    build = pipeline.run(Settings(sources=(Source(root),)), published=True)

    assert build.contexts.dates()["bare"].timestamp() == 86_400
