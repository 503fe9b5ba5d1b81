import doctest
import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from support.site import ROOT, SHOP, commit, git, note, write, write_memory

from mkdocs_agent_memory import MemoryRoot, auto_memory_root, project_memory_dir, project_slug

DEPLOY = """---
name: deploy-steps
description: "Rule: migrate first"
owner: top
metadata:
  type: Project
  modified: 2026-08-02T03:33:27Z
  owner: nested
  originSessionId: abc
---
See [[other]] in /home/dev. <!-- private -->Mine.<!-- /private -->
"""


@pytest.fixture
def root(tmp_path):
    files = {
        "MEMORY.md": "---\na: b\n---\n- [Deploy](deploy.md)\n",
        "deploy.md": DEPLOY,
        "team/plain.MD": "Plain.\n",
        "user_me.md": note(private="true"),
        "logs/day.md": "Activity.",
    }
    write_memory(tmp_path, files)
    write(tmp_path, {"projects/-no-memory/a.jsonl": "{}", "outside/memory/x.md": "Outside."})
    return MemoryRoot.at(tmp_path / "projects")


def test_the_documented_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False)
    assert tried and not failed


def test_reading_loads_nothing_heavy_and_prints_nothing(root):
    write(root.path / SHOP / "memory", {"empty.md": ""})
    script = (
        "import sys, mkdocs_agent_memory as m; assert m.MemoryRoot.at(sys.argv[1]).projects();"
        "assert not {'mkdocs', 'jinja2', 'numpy', 'click', 'markdown_it'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, root.path], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_memory_is_as_on_disk(root):
    (project,) = root.projects()
    assert (project.slug, project.memory_count, project.has_index) == (SHOP, 3, True)
    summaries = root.list(SHOP)
    assert [summary.stem for summary in summaries] == ["deploy", "team/plain", "user_me"]
    assert not hasattr(summaries[0], "body") and summaries.warnings == ()
    memory = root.get(SHOP, "deploy")
    assert (memory.name, memory.type) == ("deploy-steps", "project")
    assert memory.description == "Rule: migrate first"
    assert memory.modified == datetime(2026, 8, 2, 3, 33, 27, tzinfo=UTC)
    assert memory.extra == {"owner": "top", "originSessionId": "abc"}
    assert memory.body == DEPLOY.rpartition("---\n")[2]
    assert root.get(SHOP, "team/plain").name == "plain"
    assert root.index(SHOP) == "---\na: b\n---\n- [Deploy](deploy.md)\n"


def test_what_is_not_there(root):
    assert [root.get(SHOP, stem) for stem in ("nope", "MEMORY", "logs/day")] == [None] * 3
    assert root.index("-no-memory") is None
    assert root.list("-no-memory") == []
    assert MemoryRoot.home().projects() == []
    assert MemoryRoot.home().projects().warnings[0].path == auto_memory_root()


def test_faults_come_back_as_values(root):
    folder = write(root.path / SHOP / "memory", {"bin.md": b"\1\2\3", "open.md": "---\nname: x\n"})
    os.mkfifo(folder / "pipe.md")
    found = root.list(SHOP)
    assert [warning.path.name for warning in found.warnings] == ["bin.md", "open.md", "pipe.md"]
    assert root.projects().warnings == found.warnings
    assert "never closed" in root.get(SHOP, "open").warnings[0].message
    with pytest.raises(OSError, match="binary"):
        root.get(SHOP, "bin")


@pytest.mark.parametrize(
    "name", ["..", "../outside", "/etc", "", "a/../..", "..\\x", "C:\\x", "\0"]
)
def test_no_name_climbs_out(root, name):
    for call in (root.list, root.index, lambda x: root.get(x, "x"), lambda x: root.get(SHOP, x)):
        with pytest.raises(ValueError, match="inside the root"):
            call(name)


def test_no_symlink_climbs_out(root, tmp_path):
    folder, outside = root.path / SHOP / "memory", tmp_path / "outside"
    (root.path / "-linked").symlink_to(outside)
    (folder / "sub").symlink_to(outside / "memory")
    (folder / "file.md").symlink_to(outside / "memory/x.md")
    (folder / "talk.md").symlink_to(root.path / "-no-memory/a.jsonl")
    (folder / "alias.md").symlink_to(folder / "deploy.md")
    (folder / "MEMORY.md").unlink()
    (folder / "MEMORY.md").symlink_to(outside / "memory/x.md")
    projects = root.projects()
    assert [(project.slug, project.memory_count) for project in projects] == [(SHOP, 4)]
    assert {w.path.name for w in projects.warnings} == {"memory", "sub", "file.md", "talk.md"}
    for slug, stem in [("-linked", "x"), (SHOP, "sub/x"), (SHOP, "file"), (SHOP, "talk")]:
        with pytest.raises(ValueError, match="leads out"):
            root.get(slug, stem)
    with pytest.raises(ValueError, match="leads out"):
        root.index(SHOP)


def test_slugs(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert project_slug("E:\\Lab\\") == "E--Lab"
    assert project_slug("/a/设计文档/") == "-a-----"
    assert project_slug("x") == project_slug(tmp_path / "x")
    assert project_slug("x", agent="apr") == project_slug(home / "x", agent="apr")
    with pytest.raises(ValueError, match="'claude' or 'apr'"):
        project_slug("/a", agent="other")


def test_a_long_slug_is_cut_and_found_by_its_prefix():
    path = "/" + "a" * 250
    slug = project_slug(path)
    assert slug == "-" + "a" * 199 + "-feo44x"  # the hash as JavaScript computes it
    assert project_memory_dir(path).parent.name == slug
    (auto_memory_root() / f"{slug[:200]}-other").mkdir(parents=True)
    assert project_memory_dir(path).parent.name == f"{slug[:200]}-other"
    (auto_memory_root() / f"{slug[:200]}-third").mkdir()
    assert project_memory_dir(path).parent.name == slug


def test_subfolders_and_worktrees_share_the_main_checkouts_memory(tmp_path):
    main = write(tmp_path / "main", {"src/a.py": ""})
    commit(main)
    git(main, "worktree", "add", tmp_path / "tree")
    expected = auto_memory_root() / project_slug(main) / "memory"
    assert {project_memory_dir(p) for p in (main, main / "src", tmp_path / "tree/src")} == {
        expected
    }


def test_the_agents_own_settings_are_followed(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("APR_CONFIG", str(tmp_path / "apr"))
    assert MemoryRoot.home().path == tmp_path / "projects"
    assert project_memory_dir("/a/b.c", "apr") == tmp_path / "apr/projects/-a-b.c/memory"
    write(tmp_path, {"settings.json": json.dumps({"autoMemoryDirectory": str(tmp_path / "m")})})
    assert project_memory_dir("/a") == tmp_path / "m"


def test_a_listed_stem_with_a_colon_can_be_got(tmp_path):
    write_memory(tmp_path, {"c:d.md": note("Colon.")})
    root = MemoryRoot.at(tmp_path / "projects")
    assert root.get(SHOP, root.list(SHOP)[0].stem).body.strip() == "Colon."
