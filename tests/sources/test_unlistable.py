"""A folder that holds memory folders and cannot be listed is reported, and not passed over."""

import errno
import os
from pathlib import Path

import pytest
from support.site import note, write

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source

IN_REPOSITORY = {".claude/memory/a.md": note(), ".claude/agent-memory/tester/b.md": note()}
IN_HOME = {"projects/-srv-shop/memory/a.md": note(), "agent-memory/tester/b.md": note()}
IN_TEAM = {f"{name}/machine-00000001/manifest.json": "{}" for name in ("ann", "bob")}


@pytest.mark.parametrize(
    ("files", "closed"),
    [(IN_REPOSITORY, ".claude/agent-memory"), (IN_HOME, "agent-memory"), (IN_TEAM, "bob")],
)
def test_it_is_skipped_with_the_reason(tmp_path, monkeypatch, files, closed):
    source, scandir = write(tmp_path / "source", files), os.scandir

    def refusing(path):  # permissions would not stop root
        if Path(path) == source / closed:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        build = pipeline.run(Settings(sources=(Source(source),)), published=True, stages=())

    skipped = [(left.file, left.reason) for left in build.report.skipped]
    assert skipped.count((closed, "it cannot be listed: Permission denied")) == 1
