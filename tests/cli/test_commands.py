import hashlib
import json
import subprocess
import sys
import zipfile

import yaml
from support.site import ROOT, Built, command, commit, configure, note, run, write, write_memory

from mkdocs_agent_memory.cli import COMMANDS, main


def test_build_needs_no_config_and_only_reads(tmp_path):
    write_memory(tmp_path / "source", {"a.md": note()})
    commit(tmp_path / "source")
    write_memory(tmp_path / "source", {"a.md": note()})  # a stale index invites git to write it

    def state():
        paths = (tmp_path / "source").rglob("*")
        return {
            path: (
                path.stat().st_mtime_ns,
                path.is_file() and hashlib.sha256(path.read_bytes()).digest(),
            )
            for path in paths
        }

    before = state()
    for _ in range(2):
        command("build", "source/projects", "--strict", cwd=tmp_path)
    assert Built(tmp_path / "site", "").files() == {"a.md"}
    assert state() == before


def test_build_does_not_empty_a_folder_that_is_no_site(tmp_path):
    write(tmp_path, {"site/thesis.txt": "Years of work"})
    assert "--site-dir" in command("build", cwd=tmp_path, status=2).stderr
    command("build", "--site-dir", "site/memory", cwd=tmp_path)
    assert "--site-dir" in command("build", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "site/thesis.txt").exists()


def test_naming_a_source_keeps_the_configs_other_options(tmp_path):
    write_memory(tmp_path / "other", {"a.md": note(), "b.md": note()})
    configure(tmp_path, exclude=["shop/b.md"])
    command("build", "--source", "other/projects", cwd=tmp_path)
    assert Built(tmp_path / "site").files() == {"a.md"}


def test_a_missing_source_is_one_line_and_status_2(tmp_path):
    for name in ("build", "serve", "list"):
        done = command(name, "gone", cwd=tmp_path, status=2)
        assert "gone does not exist" in done.stderr.splitlines()[-1]


def test_init_overwrites_nothing_and_has_no_fallback(tmp_path):
    write(tmp_path, {"new/docs/about.md": "# Mine"})
    command("init", "new", cwd=tmp_path)
    assert (tmp_path / "new/docs/about.md").read_text() == "# Mine"
    config = yaml.safe_load((tmp_path / "new/mkdocs.yml").read_text())
    assert "fallback" not in config["plugins"]["agent-memory"]
    run("mkdocs", "build", "--strict", cwd=tmp_path / "new")
    assert Built(tmp_path / "new/site", "").files() == set()


def test_the_checkout_shows_the_sample(tmp_path):
    run("mkdocs", "build", "--strict", "-d", tmp_path, cwd=ROOT)
    site = Built(tmp_path, "")
    assert {"webshop", "bookshop", "Codex", "help-centre"} < {
        p["name"] for p in site.catalog["projects"]
    }
    assert site.page("").select(".am-notice--sample")
    assert site.dead_links() == []


def test_the_wheel_works_outside_the_checkout(tmp_path, monkeypatch):
    run("hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=ROOT)
    zipfile.ZipFile(next((tmp_path / "dist").iterdir())).extractall(tmp_path / "installed")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    where = [sys.executable, "-c", "import mkdocs_agent_memory as m; print(m.__file__)"]
    assert str(tmp_path) in subprocess.check_output(where, text=True)
    write_memory(tmp_path, {"a.md": note()})
    command("init", "new", cwd=tmp_path)
    command("build", "projects", "--strict", cwd=tmp_path)
    assert (tmp_path / "new/mkdocs.yml").exists()
    assert Built(tmp_path / "site", "").dead_links() == []


def test_list_says_what_a_build_does_with_each_file(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "me.md": note(type="user"), "empty.md": ""})
    listed = json.loads(command("list", "projects", "--format", "json", cwd=tmp_path).stdout)
    assert {m["file"]: m["withheld"] for m in listed["memories"]} == {
        "a.md": None,
        "me.md": "type: user",
    }
    assert [one["file"] for one in listed["skipped_files"]] == ["empty.md"]


def test_a_site_dir_argument_is_guarded_with_a_config_too(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    write(tmp_path, {"keep/thesis.txt": "Years of work"})
    configure(tmp_path)
    command("build", "-d", "keep", cwd=tmp_path, status=2)
    assert (tmp_path / "keep/thesis.txt").exists()
    for _ in range(2):
        command("build", "-d", "out", cwd=tmp_path)


def test_a_disabled_plugin_publishes_nothing(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path, enabled=False)
    run("mkdocs", "build", "--strict", cwd=tmp_path)
    assert not (tmp_path / "site/memory").exists()
    assert "shop/a.md" in command("list", cwd=tmp_path).stdout


def test_collect_keeps_its_rules_from_any_folder(tmp_path, home):
    write_memory(home / ".claude", {"a.md": note(), "client.md": note()})
    configure(tmp_path / "repo", sources=["team"], exclude=["client.md"])
    (tmp_path / "repo/team").mkdir()
    command("collect", "repo/team", "--author", "Ann", "--all-projects", cwd=tmp_path)
    assert [path.name for path in (tmp_path / "repo/team").rglob("*.md")] == ["a.md"]

    configure(tmp_path / "mine", sources=None, exclude=["client.md"])
    first = command(
        "collect", "../other", "--author", "Ann", "--project", "shop", cwd=tmp_path / "mine"
    )
    assert "is a new folder" in first.stderr
    second = command("collect", "other", "--author", "Ann", cwd=tmp_path, status=2)
    assert "Run collect from its folder" in second.stderr
    renamed = command("collect", "../other", "--author", "Ann Lee", cwd=tmp_path / "mine")
    assert "under another author" in renamed.stderr


def test_the_help_lists_each_command_and_loads_none():
    code = "from mkdocs_agent_memory.cli import main; main(['--help'], standalone_mode=False)"
    line = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    words = subprocess.check_output(line, text=True).split()
    assert {"serve", "collect", "export"} <= set(words)
    assert {"mkdocs", "mkdocs_agent_memory.pipeline"}.isdisjoint(words)
    assert all(main.get_command(None, name).name == name for name in COMMANDS)
