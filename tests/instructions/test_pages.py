"""What a site shows of a repository, and what it keeps back."""

import json
import os
import secrets
from pathlib import Path

import pytest
from support.site import (
    ROOT,
    build,
    command,
    commit,
    configure,
    eventually,
    git,
    note,
    serving,
    write,
    write_memory,
)

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.core.urls import file_path
from mkdocs_agent_memory.sources.slugs import claude_slug

TOKEN = "ghp_" + secrets.token_hex(18)
MEMORY = {".claude/memory/fact.md": note("A fact.")}
CONTEXT = "memory/projects/shop/loaded--context/"
CLAUDE = f"""# Rules
@docs/style.md @.env @settings.json @~/leak-home.md @../leak-outside.md @leak-ignored.md
@.claude/memory/user_leak.md @.claude/memory/fact.md and the alias @/lib/money

[API](api/AGENTS.md#errors), [leak label](leak-excluded/AGENTS.md), [[fact]], [[user_leak]].
Token {TOKEN} <script>alert(1)</script>
<!-- private -->
@docs/leak-passage.md
<!-- /private -->
"""


def url(file):
    return f"memory/projects/shop/repo--files/{file_path(file)}/"


def make_repository(folder):
    repo = write(folder / "shop", MEMORY | {
        "CLAUDE.md": CLAUDE,
        "docs/style.md": "Imported style.",
        "api/AGENTS.md": "## Errors\nUp to [the root](../CLAUDE.md).",
        "api/GEMINI.md": "Gemini.",
        "api/QWEN.md": b"\0\1\2\3" * 50,
        ".cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\nTyped.",
        ".claude/rules/keyed.md": note("Keyed.", paths=f"{TOKEN}/**"),
        ".gitignore": "leak-ignored.md\nleak-build/\nCLAUDE.local.md\napi/CLAUDE.md\n",
        "private/AGENTS.md": note("leak", private="true"),
        **dict.fromkeys([
            ".env", "settings.json", "leak-ignored.md", "leak-build/AGENTS.md", "api/CLAUDE.md",
            "CLAUDE.local.md", "node_modules/leak/AGENTS.md", "leak-excluded/AGENTS.md",
            "leak-nested/AGENTS.md", "docs/leak-passage.md", ".claude/memory/user_leak.md",
            "../leak-outside.md", "../leak-rules/leak.md",
        ], "leak"),
    })  # fmt: skip
    git(repo / "leak-nested", "init")
    (repo / "AGENTS.md").symlink_to("../leak-outside.md")
    (repo / "GEMINI.md").symlink_to(".env")
    (repo / "QWEN.md").symlink_to("CLAUDE.local.md")
    (repo / "docs/AGENTS.md").symlink_to("style.md")
    (repo / ".claude/rules/shared").symlink_to("../../../leak-rules")
    mine = ["leak-home.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"]
    write(Path.home(), dict.fromkeys(mine, "leak"))
    return repo


@pytest.fixture(scope="module", params=["git", "plain"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder / "home"))
        repo = make_repository(write(folder, {"docs/index.md": "Home."}))
        if request.param == "git":
            git(repo, "init")
        return build(folder, sources=["shop"], exclude=["shop/leak-excluded/"])


def test_every_publishable_file_has_a_page_with_its_scope(site):
    rows = site.page("memory/projects/shop/repo--files/").select(".am-rows li")
    assert {row.a.text: row.p.text.strip() for row in rows} == {
        "CLAUDE.md": "Applies to the whole repository",
        "api/AGENTS.md": "Applies in api/ and below",
        "api/GEMINI.md": "Applies in api/ and below",
        "docs/AGENTS.md": "Applies in docs/ and below",
        ".claude/rules/keyed.md": "Loads when a touched file matches ‹masked›/**",
        ".cursor/rules/ts.mdc": "Loads when a touched file matches **/*.ts",
        "docs/style.md": "Loads where it is imported",
    }
    assert site.files() == {"fact.md"}


def test_nothing_private_reaches_the_site(site):
    ours = [path for path in site.holding("leak") if "assets/javascripts" not in path.as_posix()]
    assert ours == site.holding(TOKEN) == site.holding("CLAUDE.local") == []


def test_links_work_and_text_stays_text(site):
    (body,) = site.page(url("CLAUDE.md")).select(".am-body")
    api, fact = (link["href"] for link in body.select("a.am-link"))
    assert api.endswith(url("api/AGENTS.md") + "#errors") and fact.endswith("shop/fact/")
    assert "@/lib/money" in body.text and not body.script
    assert site.dead_links() == []


def test_the_context_page_reads_without_a_script(site):
    rows = site.page(CONTEXT).select(".am-layers .am-row__title")
    expected = ["CLAUDE.md", "docs/style.md", ".env", "settings.json", ".claude/memory/fact.md"]
    assert [row.text for row in rows] == expected


def test_a_bad_file_is_reported(site):
    assert "shop/api/QWEN.md: it is a binary file" in site.log
    assert "shop/CLAUDE.md: masked 1 secret." in site.log
    assert "matches no file." not in site.log


def test_odd_files_build_under_the_built_in_theme_without_directory_urls(tmp_path):
    repo = write(tmp_path / "shop", MEMORY | {
        "memory/AGENTS.md": note("# A\n[[#a]] [](#a) [x](%00) ![i](a.png)", description='"[[#a]]"'),
        "CLAUDE.md": f"@a\0b.md @{'x' * 5000}.md @/ @. @~ @~/ @CLAUDE.md @memory [x](../..)",
        "caf\udce9/CLAUDE.md": "café",
        "empty/CLAUDE.md": "",
        "AGENTS.md/x": "",
        ".gitignore": "!\n[z-a]\n\\",
        ".claude/rules/many.md": note(paths=",".join(map(str, range(200)))),
        ".claude/rules/bomb.md": note(paths="a" + "{a,b}" * 40),
    })  # fmt: skip
    (repo / ".claude/rules/loop").symlink_to(".")
    (repo / "GEMINI.md").symlink_to("GEMINI.md")
    write(tmp_path, {"docs/index.md": "Home."})
    site = build(
        tmp_path, config={"theme": "mkdocs", "use_directory_urls": False}, sources=["shop"]
    )
    assert len(site.page("memory/projects/shop/repo--files/").select(".am-rows li")) == 6
    for words in ("more than 100 globs", "too long or complex", "symlink that loops"):
        assert words in site.log
    assert [link for link in site.dead_links() if "--" in link[1]] == []


def contexts(*sources, published=True, **options):
    settings = Settings(sources=tuple(map(Source, sources)), **options)
    return pipeline.run(settings, published=published, stages=["instructions"]).contexts


def pages(found):
    return [file for project in found.projects.values() for file in project.instructions]


def test_an_inferred_repository_is_read_locally_or_when_asked(tmp_path):
    repo = write(tmp_path / "shop", {"AGENTS.md": "Text."})
    write_memory(tmp_path, {"fact.md": "Text."}, claude_slug(str(repo)))
    source = tmp_path / "projects"
    assert pages(contexts(source)) == []
    assert pages(contexts(source, published=False)) == ["AGENTS.md"]
    assert pages(contexts(source, inferred_repositories=True)) == ["AGENTS.md"]


def test_a_home_folder_does_not_publish_its_users_file(home, tmp_path):
    commit(write(home, {".claude/CLAUDE.md": "Mine.", "AGENTS.md": "Shared."}))
    write_memory(tmp_path, {"fact.md": "Text."}, claude_slug(str(home)))
    assert pages(contexts(tmp_path / "projects", inferred_repositories=True)) == ["AGENTS.md"]


def test_the_local_site_marks_exactly_what_a_build_leaves_out(tmp_path):
    files = {
        "CLAUDE.md": "@both.md @1.md\n\n<!-- private -->\nSee @passage.md\n<!-- /private -->\n",
        "CLAUDE.local.md": "@both.md @mine.md @5.md @api/AGENTS.md",
        "mine.md": "@deeper.md",
        **{f"{hop}.md": f"@{hop + 1}.md" for hop in range(1, 5)},
        **dict.fromkeys(["both.md", "passage.md", "deeper.md", "5.md", "api/AGENTS.md"], "Text."),
    }
    repo = write(tmp_path / "shop", MEMORY | files)
    local = contexts(repo, published=False).projects["shop"]
    marked = {file for file, one in local.instructions.items() if one.content.withheld}
    assert marked == {"CLAUDE.local.md", "mine.md", "deeper.md", "passage.md", "5.md"}
    assert marked == {shown.step.layer.file for shown in local.plans["claude"] if shown.withheld}
    assert local.instructions.keys() - marked == set(pages(contexts(repo)))


def test_a_symlink_and_its_file_are_one_and_both_urls_work(tmp_path):
    repo = write(tmp_path / "shop", MEMORY | {"CLAUDE.md": "Long. " * 4000})
    write(repo, {"api/CLAUDE.md": "See [the rules](../AGENTS.md)."})
    (repo / "AGENTS.md").symlink_to("CLAUDE.md")
    site = build(tmp_path, sources=["shop"])
    assert "2 instruction files" in site.log
    assert "Also read as AGENTS.md" in site.page(url("CLAUDE.md")).select_one(".am-facts").text
    for file in ("AGENTS.md", "api/CLAUDE.md"):
        assert site.page(url(file)).select("article p a")[-1]["href"].endswith(url("CLAUDE.md"))
    assert "instructions-truncated" not in command("check", cwd=tmp_path).stdout
    write(repo, {"CLAUDE.md": "Long. " * 6000})
    found = command("check", "--format", "json", cwd=tmp_path, status=1).stdout
    assert "Codex loads 32,768" in found and "AGENTS.md" not in found


def test_a_repository_that_git_refuses_publishes_no_instructions(tmp_path, monkeypatch):
    commit(write(tmp_path / "shop", MEMORY | {"CLAUDE.md": "Quokka."}))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    site = build(tmp_path, sources=["shop"])
    assert site.files() == {"fact.md"} and site.holding("Quokka") == []
    assert "1 for being in a repository that git refuses as unsafe" in site.log
    assert f"git config --global --add safe.directory {tmp_path / 'shop'}" in site.log


def test_a_pipe_or_folder_named_like_an_instruction_file_is_reported(tmp_path):
    repo = write(tmp_path / "shop", MEMORY | {"a/QWEN.md/x": ""})
    commit(repo)
    for folder in ("b/CLAUDE.md", ".cursor/rules", "c"):
        (repo / folder).mkdir(parents=True)
    pipes = ["GEMINI.md", "c/AGENTS.md", ".cursor/rules/x.mdc"]
    for pipe in pipes:
        os.mkfifo(repo / pipe)
    assert {left.file: left.reason for left in contexts(repo).report.skipped} == {
        **dict.fromkeys(pipes, "it is a pipe, socket or device"),
        **dict.fromkeys(["a/QWEN.md", "b/CLAUDE.md"], "it is a folder"),
    }


def test_a_build_takes_neither_files_nor_settings_from_outside(home, tmp_path):
    excludes = json.dumps({"claudeMdExcludes": ["**/AGENTS.md"]})
    repo = write(tmp_path / "shop", {"AGENTS.md": "1", ".claude/settings.local.json": excludes})
    write(repo, MEMORY | {"../CLAUDE.md": "Above.", "../.claude/rules/r.md": "Above."})
    write(home, {".claude/settings.json": excludes, ".claude/rules/mine.md": "Mine."})
    (shown,) = contexts(repo).projects["shop"].plans["claude"]
    assert (shown.step.layer.file, shown.step.skipped) == ("AGENTS.md", "")
    local = contexts(repo, published=False).projects["shop"].plans["claude"]
    assert [shown.withheld for shown in local] == [True, True, False, True]


def test_below_the_top_of_an_inferred_folder_files_are_shown_only_locally(tmp_path):
    folder = write(tmp_path / "shop", {"CLAUDE.md": "Text.", "sub/CLAUDE.md": "Text."})
    write_memory(tmp_path, {"fact.md": "Text."}, claude_slug(str(folder)))
    assert pages(contexts(tmp_path / "projects", inferred_repositories=True)) == ["CLAUDE.md"]
    (local,) = contexts(tmp_path / "projects", published=False).projects.values()
    assert "below the top" in local.instructions["sub/CLAUDE.md"].content.withheld


def test_the_sample_shows_each_kind():
    found = contexts(ROOT / "site_template/sample_repository/bookshop")
    places = [one.place for one in found.projects["bookshop"].instructions.values()]
    kinds = {None, "instructions", "claude", "cursor", "copilot", "layered"}
    assert {place and place.family for place in places} == kinds


def test_serve_shows_private_files_and_follows_changes(tmp_path):
    repo = make_repository(tmp_path)
    git(repo, "init")
    configure(tmp_path, sources=["shop"])
    with serving(tmp_path) as server:
        assert "Not published." in server.get(url("CLAUDE.local.md"))
        assert "leak-home.md" in server.get(CONTEXT)
        assert TOKEN not in server.get(url("CLAUDE.md")) + server.get(CONTEXT)
        for file in ("docs/style.md", "api/AGENTS.override.md", ".rules/api.md"):
            write(repo, {file: "Fresh words."})
            eventually(lambda file=file: "Fresh words." in server.get(url(file)))
        (repo / ".rules/api.md").unlink()
        eventually(lambda: not server.get(url(".rules/api.md")))


@pytest.mark.parametrize("folder", ["agent-memory", "agent-memory-local"])
def test_instructions_belong_to_no_subagent(tmp_path, folder):
    write(tmp_path / "shop", {"AGENTS.md": "See [[unwritten]].", f".claude/{folder}/qa/a.md": "A"})
    shown = command("show", "shop/AGENTS.md", "shop", "--format", "json", cwd=tmp_path).stdout
    assert json.loads(shown)["memory"]["subagent"] is None
    assert json.loads(shown)["memory"]["modified"] > "2000"
    assert build(tmp_path, sources=["shop"]).holding('title="Not written yet">unwritten')


def test_what_is_not_known_to_be_public_is_neither_imported_nor_linked(tmp_path):
    imported = dict.fromkeys([".claude/memory/.drafts/a.md", "vendor/notes.md"], "Text.")
    files = {
        "CLAUDE.md": "".join(f"@{name}\n" for name in imported),
        ".claude/rules/binary.md": b"\0\1\2\0\0" * 9,
        ".claude/memory/a.md": "See [zq](../rules/binary.md).",
    }
    commit(write(tmp_path, files | imported))
    git(tmp_path / "vendor", "init")
    built = pipeline.run(Settings((Source(tmp_path),)), published=True, stages=["instructions"])
    assert pages(built.contexts) == ["CLAUDE.md"]
    assert [one.body.text.value for one in built.view.memories()] == ["See ‹withheld›."]
