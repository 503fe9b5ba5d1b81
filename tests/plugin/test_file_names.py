"""A file's name is UTF-8 in any locale, as its URL is."""

import os
import sys
from unittest import mock

import pytest
from support.site import build, command, configure, write_memory

C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_an_author_whom_the_locale_cannot_spell(tmp_path, theme):
    write_memory(tmp_path, {"deploy.md": "Deploy on Mondays."})
    sources = [{"path": "projects", "author": "Zoë"}]
    with mock.patch.dict(os.environ, C_LOCALE):
        site = build(tmp_path, config={"theme": {"name": theme}}, sources=sources)
    (folder,) = site.mount.glob("projects/*/by--zoë")
    assert "Mondays" in (folder / "deploy.md").read_text("utf-8")
    assert "Mondays" in (folder / "deploy/index.html").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_an_export_writes_and_removes_such_a_file(tmp_path):
    memory = write_memory(tmp_path, {"deploy.md": "Deploy on Mondays.", "old.md": "Old."})
    configure(tmp_path, sources=[{"path": "projects", "author": "Zoë"}])
    with mock.patch.dict(os.environ, C_LOCALE):
        command("export", "--format=markdown", "--out=out", cwd=tmp_path)
        (memory / "old.md").unlink()
        command("export", "--format=markdown", "--out=out", cwd=tmp_path)
    assert [one.name for one in tmp_path.glob("out/projects/*/by--zoë/*")] == ["deploy.md"]
