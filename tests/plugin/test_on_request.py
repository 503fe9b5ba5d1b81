"""`serve` makes a file when it is asked for, and leaves the rest for later."""

import gc
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from playwright.sync_api import expect
from support.site import command, commit, configure, eventually, note, serving, write, write_memory

from mkdocs_agent_memory.plugin.on_request import OnRequest

INDEX = "memory/assets/agent-memory/search/index.json"


def test_only_what_is_asked_for_is_written(tmp_path, monkeypatch):
    write_memory(tmp_path, {"a.md": note("zqa"), "b.md": note("zqb")})
    configure(tmp_path)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    with serving(tmp_path) as server:
        (site,) = tmp_path.glob("temporary/mkdocs_*")
        assert "zqa" in server.get("memory/projects/shop/a")
        written = [path.relative_to(site).as_posix() for path in site.glob("memory/**/*.*")]
        assert written == ["memory/projects/shop/a/index.html"]
        assert '"version"' in server.get(INDEX)
        assert not list(site.glob("memory/**/*.bin"))
        assert server.get("memory/projects/shop/c/") == ""


def test_the_overview_counts_the_findings_once_they_are_there(tmp_path, page):
    write_memory(tmp_path, {"a.md": note("See [[later]].")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        page.goto(server.url + "memory/")
        expect(page.locator("[data-am-tally]")).to_have_text("Health: 1 info")
        eventually(lambda: "Checks: 1 info" in server.log)


def test_a_snapshot_is_taken_although_nobody_asks_for_a_page(tmp_path):
    write_memory(tmp_path, {"a.md": note()})
    configure(tmp_path)
    with serving(tmp_path):
        pass
    assert "Nothing has changed" in command("snapshot", cwd=tmp_path).stdout


def test_a_folder_that_comes_after_the_start_is_new(tmp_path):
    commit(write_memory(tmp_path, {"a.md": note()}))  # so that there is no earlier snapshot
    configure(tmp_path)
    with serving(tmp_path) as server:
        write_memory(tmp_path, {"b.md": note("zqb")}, "-home-dev-blog")
        eventually(lambda: "zqb" in server.get("memory/projects/blog/b/"))
    changes = json.loads(command("changes", "--format", "json", cwd=tmp_path).stdout)["changes"]
    assert [change["kind"] for change in changes if change["file"] == "b.md"] == ["added"]


def test_garbage_is_collected_again_after_a_broken_config(tmp_path):
    config = write(tmp_path, {"mkdocs.yml": "plugins: ["}) / "mkdocs.yml"
    with LiveReloadServer(lambda: load_config(str(config)), "127.0.0.1", 0, tmp_path) as server:
        OnRequest(server)
        gc.disable()  # as a build leaves it for two seconds
        try:
            with pytest.raises(MkDocsException):
                server.builder()
            assert gc.isenabled()
        finally:
            gc.enable()


def test_no_request_fails_during_rebuilds(tmp_path):
    memory = write_memory(tmp_path, {f"n{n}.md": note(f"Fact {n}.") for n in range(20)})
    configure(tmp_path)

    def read(number):
        if number % 20 == 0:
            write(memory, {"edited.md": note(f"Edit {number}.")})
        return server.get(f"memory/projects/shop/n{number % 20}/")

    with serving(tmp_path) as server, ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(read, range(200)))
        assert "Reloading browsers" in server.log
    assert all(f"Fact {n % 20}." in page and "</html>" in page for n, page in enumerate(pages))


def test_markdown_is_served_as_utf_8(tmp_path, page):
    write_memory(tmp_path, {"a.md": note("Đăng ký — 完了")})
    configure(tmp_path)
    with serving(tmp_path) as server:
        page.goto(server.url + "memory/projects/shop/a.md")
        assert "Đăng ký — 完了" in page.locator("body").inner_text()
        assert "charset=utf-8" in page.goto(server.url + "memory/llms.txt").headers["content-type"]
