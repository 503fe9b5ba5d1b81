"""Each agent's rule for what it loads."""

import doctest
import json
import subprocess
import sys

import pytest
from support.site import ROOT, command, commit, git, note, write

from mkdocs_agent_memory.instructions.loading import (
    load_auto_memory,
    load_context,
    load_instructions,
    load_rules,
)
from mkdocs_agent_memory.sources.slugs import apr_slug, claude_slug

KIB = 1024


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "shop.v2/a/b").mkdir(parents=True)
    git(tmp_path / "shop.v2", "init")
    return tmp_path / "shop.v2"


def files(agent, folder, *touched):
    return [layer.file for layer in load_context(agent, folder, touched=touched).layers]


def apr_memory(home, repo, content):
    return write(home / ".config/apr/projects" / apr_slug(str(repo)) / "memory", content)


def claude_memory(home, slug, text):
    write(home / ".claude/projects" / slug / "memory", {"MEMORY.md": text})


def test_apr_heads_each_top_level_file_in_byte_order(home, repo):
    apr_memory(home, repo, {"b.md": "Two.\n", "A.md": "One.", "sub/c.md": "No.", "d.txt": "No."})
    expected = "## Auto-memory\n\n### A.md\n\nOne.\n\n### b.md\n\nTwo.\n"
    assert str(load_auto_memory(repo)) == load_context("apr", repo / "a").text == expected
    apr_memory(home, repo, {"Z.md": "", "é.md": ""})
    assert files("apr", repo) == ["A.md", "Z.md", "b.md", "é.md"]


def test_apr_has_no_cap_and_keeps_the_raw_text(home, repo):
    raw = "---\r\ntype: user\r\n---\r\n<!-- kept -->\r\n" + "line\r\n" * 20_000
    apr_memory(home, repo, {"MEMORY.md": raw})
    assert load_auto_memory(repo).text == f"## Auto-memory\n\n### MEMORY.md\n\n{raw}"


def test_apr_has_no_section_without_a_folder_or_a_file(home, repo):
    assert load_auto_memory(repo) is None
    apr_memory(home, repo, {"notes.txt": "No."})
    assert load_auto_memory(repo) is None
    assert load_context("apr", repo).text == ""


def test_apr_warns_of_an_unreadable_file_and_prints_nothing(home, repo, capsys):
    folder = apr_memory(home, repo, {"a.md": "One.", "bad.md": b"\xff\xfe"})
    (folder / "gone.md").symlink_to("nowhere")
    loaded = load_auto_memory(repo)
    assert loaded.text == "## Auto-memory\n\n### a.md\n\nOne.\n"
    assert loaded.warnings == (
        f"{folder}/bad.md: it is not UTF-8",
        f"{folder}/gone.md: it is a broken symlink",
    )
    assert capsys.readouterr() == ("", "")


def test_layered_goes_from_the_root_down(repo):
    write(repo.parent, {"AGENTS.md": "Above."})
    write(repo, {"CLAUDE.md": "2", "AGENTS.md": "1", "a/CLAUDE.md": "3", "a/b/AGENTS.md": "Below."})
    expected = "# from AGENTS.md\n1\n\n# from CLAUDE.md\n2\n\n# from a/CLAUDE.md\n3"
    assert load_instructions(repo / "a").text == expected
    assert load_instructions(repo / "a", names=["AGENTS.md"]).text == "# from AGENTS.md\n1"
    assert load_instructions(repo / "a", repo / "a").text == "# from CLAUDE.md\n3"


def test_layered_spends_one_budget_of_bytes_and_cuts_between_characters(repo):
    write(repo, {"AGENTS.md": "x" * (32 * KIB - 5), "a/AGENTS.md": "\n日本", "a/b/AGENTS.md": "y"})
    loaded = load_instructions(repo / "a/b")
    assert loaded.text.endswith("x\n\n# from a/AGENTS.md\n\n日")
    assert [(one.status, one.loaded, one.cut_line) for one in loaded.layers] == [
        ("loaded", 32 * KIB - 5, None),
        ("cut", 4, 2),
        ("dropped", 0, 1),
    ]


@pytest.mark.parametrize(
    ("touched", "scopes"),
    [
        ([], []),
        (["db/x.sql", "src/api/v1/x.py"], ["api", "db"]),
        (["rapid/x.py", "apis/x.py", "src/api", "src/api.py", "api/../x.py", "i/x.py"], []),
        (["src/api/"], ["api"]),
        (["src\\api\\x.py"], ["api"]),
        (["[id]/x.py"], ["[id]"]),
    ],
)
def test_layered_rules_need_a_whole_folder_name(repo, touched, scopes):
    write(repo, {f".rules/{scope}.md": scope for scope in ("db", "api", "[id]")})
    expected = "\n\n".join(f"# from .rules/{scope}.md\n{scope}" for scope in scopes)
    assert load_rules(repo, touched).text == expected


def test_layered_rules_come_last_whatever_the_budget(repo):
    write(repo, {"AGENTS.md": "x" * 40 * KIB, ".rules/a.md": "Rule."})
    text = load_context("layered", repo, touched=[repo / "a/x"]).text
    assert text == f"# from AGENTS.md\n{'x' * 32 * KIB}\n\n# from .rules/a.md\nRule."


def test_codex_takes_one_file_a_folder_and_no_import(repo):
    write(repo, {"AGENTS.md": "No.", "AGENTS.override.md": "1 @x.md", "x.md": "No."})
    write(repo, {"a/AGENTS.md": "2", "a/b/CLAUDE.md": "No."})
    assert load_context("codex", repo / "a/b").text == "1 @x.md\n\n2"


def test_an_empty_override_hides_its_sibling_but_not_in_codexs_home(home, repo):
    for folder in (repo, home / ".codex"):
        write(folder, {"AGENTS.md": "Text.", "AGENTS.override.md": " \n"})
    assert files("codex", repo) == [f"{home}/.codex/AGENTS.md"]


def test_codex_loads_its_home_file_first_and_free(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(write(tmp_path / "codex", {"AGENTS.md": "u" * 40 * KIB})))
    write(repo, {"AGENTS.md": "r" * 30 * KIB, "a/AGENTS.md": "a" * 3 * KIB, "a/b/AGENTS.md": "b"})
    loaded = load_context("codex", repo / "a/b")
    assert loaded.text == "\n\n".join(["u" * 40 * KIB, "r" * 30 * KIB, "a" * 2 * KIB])
    assert [one.status for one in loaded.layers] == ["loaded", "loaded", "cut", "dropped"]


def test_claude_loads_user_project_local_rules_then_memory(home, repo):
    order = ["CLAUDE.md", "CLAUDE.local.md", "a/.claude/CLAUDE.md", ".claude/rules/deep/r.md"]
    write(repo, dict.fromkeys([*order, "AGENTS.md", "a/b/CLAUDE.md"], "Text."))
    write(home, {".claude/CLAUDE.md": "Mine."})
    claude_memory(home, claude_slug(str(repo)), "Index.")
    assert files("claude", repo / "a") == [f"{home}/.claude/CLAUDE.md", *order, "MEMORY.md"]


def test_claude_loads_the_users_rules_and_the_folders_above(home):
    repo = write(home / "work/shop", {"CLAUDE.md": "Own.", ".claude/rules/own.md": "Own."})
    git(repo, "init")
    before = [".claude/CLAUDE.md", ".claude/rules/mine.md", "work/CLAUDE.md"]
    write(home, dict.fromkeys([*before, "work/AGENTS.md"], "Text."))
    scoped = {".claude/rules/py.md": "'**/*.py'", "work/.claude/rules/sql.md": "shop/db/*"}
    write(home, {file: note(paths=paths) for file, paths in scoped.items()})
    always = [*(f"{home}/{file}" for file in before), "CLAUDE.md", ".claude/rules/own.md"]
    assert files("claude", repo) == always
    touching = set(files("claude", repo, "db/x.py")) - set(always)
    assert touching == {f"{home}/{file}" for file in scoped}


def test_the_users_file_does_not_displace_agents_md_below_the_home_folder(home):
    write(
        home, dict.fromkeys([".claude/CLAUDE.md", "shop/AGENTS.md", "shop/.claude/AGENTS.md"], "A")
    )
    assert files("claude", home / "shop")[1:] == ["AGENTS.md", ".claude/AGENTS.md"]
    write(home, {"CLAUDE.md": "Above."})
    assert files("claude", home / "shop")[1:] == [f"{home}/CLAUDE.md"]


def test_claude_loads_a_subfolders_files_when_a_path_there_is_touched(repo):
    below = ["a/AGENTS.md", "a/b/CLAUDE.md", "a/b/.claude/rules/r.md"]
    write(repo, dict.fromkeys(["AGENTS.md", *below, "a/b/AGENTS.md", "c/CLAUDE.md"], "Text."))
    assert files("claude", repo, "ab/x.py") == ["AGENTS.md"]
    assert files("claude", repo, "a/b/x.py") == ["AGENTS.md", *below]
    assert files("claude", repo / "a", "c/x.py") == ["AGENTS.md", "a/AGENTS.md"]


def test_claude_md_excludes_add_up_and_take_imports_along(home, repo):
    write(repo, {"CLAUDE.md": "@x.md @y.md", "a/CLAUDE.md": "@../z.md", ".claude/rules/r.md": "R"})
    write(repo, dict.fromkeys(["x.md", "y.md", "z.md"], "Text."))
    for path, glob in (
        (home / ".claude/settings.json", "**/a/CLAUDE.md"),
        (repo / ".claude/settings.json", f"{repo}/.claude/rules/**"),
        (repo / ".claude/settings.local.json", "**/y.md"),
    ):
        write(path.parent, {path.name: json.dumps({"claudeMdExcludes": [glob, 7]})})
    assert files("claude", repo / "a") == ["CLAUDE.md", "x.md"]
    write(repo, {".claude/settings.json": "{"})
    assert "is not JSON" in load_context("claude", repo).warnings[0]


def test_a_symlink_beside_its_file_loads_once(repo):
    write(repo, {"CLAUDE.md": "@AGENTS.md " + "x" * 20 * KIB})
    (repo / "AGENTS.md").symlink_to("CLAUDE.md")
    assert files("claude", repo) == ["CLAUDE.md"]
    assert files("layered", repo) == files("codex", repo) == ["AGENTS.md"]


@pytest.mark.parametrize("own", ["CLAUDE.md", "a/.claude/CLAUDE.md", "CLAUDE.local.md"])
def test_claude_takes_agents_md_only_without_its_own_files(home, repo, own):
    write(home, {".claude/CLAUDE.md": "Does not count."})
    write(repo, {"AGENTS.md": "1", "a/AGENTS.md": "2", "a/b/CLAUDE.md": "Too deep to count."})
    assert files("claude", repo / "a")[1:] == ["AGENTS.md", "a/AGENTS.md"]
    write(repo, {own: "3"})
    assert files("claude", repo / "a")[1:] == [own]


@pytest.mark.parametrize(
    ("text", "imports"),
    [
        ("@x.md", True),
        ("See @x.md, then stop.", True),
        ("- see (@./x.md).", True),
        ("# With **@x.md#part**", True),
        ("| a |\n| - |\n| @x.md |", True),
        ("A lone ` tick\n\n@x.md and `", True),
        ("a\r\n\r\n@x.md\r\n", True),
        ("`see @x.md`", False),
        ("``a ` @x.md``", False),
        ("```\n@x.md\n```", False),
        ("- a\n  ~~~\n  @x.md\n  ~~~", False),
        ("Code:\n\n    @x.md", False),
        ("ann@x.md", False),
        ("<!-- @x.md -->", False),
    ],
)
def test_claude_imports_anywhere_in_a_line_but_not_in_code(repo, text, imports):
    write(repo, {"CLAUDE.md": text, "x.md": "X"})
    assert files("claude", repo) == ["CLAUDE.md", *["x.md"] * imports]


def test_claude_imports_are_relative_and_go_four_hops(home, repo):
    write(repo, {f"a/{n}.md": f"@{n + 1}.md @../CLAUDE.md" for n in range(1, 7)})
    write(repo, {"CLAUDE.md": "@a/1.md @~/mine.md @gone.md @ann", "2.md": "No."})
    write(home, {"mine.md": "Mine."})
    hops = [f"a/{n}.md" for n in range(1, 5)]
    assert files("claude", repo) == ["CLAUDE.md", *hops, f"{home}/mine.md"]
    warnings = load_context("claude", repo).warnings
    assert warnings == ("gone.md: CLAUDE.md imports it, but it does not exist",)


def test_claude_hides_block_comments_and_a_rules_frontmatter(repo):
    write(repo, {"CLAUDE.md": "A\n<!-- no\nno -->\n```\n<!-- yes -->\n```"})
    write(repo, {".claude/rules/r.md": "---\r\npaths: a/*\r\n---\r\nRule.\r\n"})
    assert load_context("claude", repo, touched=["a/x"]).text == (
        "# from CLAUDE.md\nA\n```\n<!-- yes -->\n```\n\n# from .claude/rules/r.md\nRule.\r\n"
    )


@pytest.mark.parametrize(
    ("paths", "on", "off"),
    [
        ('\n  - "src/**/*.ts"\n  - lib/*', "lib/x", "lib/x/y"),
        ("\n  - **/*.ts", "a/b.ts", "a/b.js"),
        ("src/*.{ts,tsx}, docs/**", "src/a.tsx", "src/a.js"),
        ("{src,lib}/**", "lib/a", "bin/a"),
        ("{a.py,b.py}", "b.py", "c.py"),
        ('["a/*", "b/*"]', "b/x", "c/x"),
        ("\n  - src/*.py # Python", "src/a.py", "a.py"),
        ("src/*.py # Python", "src/a.py", "a.py"),
        ("*.md", "README.md", "docs/a.md"),
    ],
)
def test_claude_rules_switch_on_for_a_touched_file(repo, paths, on, off):
    write(repo, {".claude/rules/r.md": f"---\npaths: {paths}\n---\nRule."})
    assert files("claude", repo, off, on) == [".claude/rules/r.md"]
    assert files("claude", repo, off) == files("claude", repo) == []


@pytest.mark.parametrize(("line", "kept"), [("short\n", 200), ("x" * 999 + "\n", 25)])
def test_claude_caps_the_index(home, repo, line, kept):
    claude_memory(home, claude_slug(str(repo)), "---\na: b\n---\n<!-- c -->\n" + line * 300)
    (layer,) = load_context("claude", repo).layers
    assert (layer.text, layer.status, layer.cut_line) == (line * kept, "cut", kept + 5)


def test_claude_memory_serves_worktrees_and_long_paths(home, tmp_path):
    repo = write(tmp_path / ("long" * 55), {"a/x": ""})
    commit(repo)
    git(repo, "worktree", "add", tmp_path / "tree")
    claude_memory(home, claude_slug(str(repo))[:200] + "-1a2b3c", "Index.\n")
    assert load_context("claude", tmp_path / "tree/a").text == "# from MEMORY.md\nIndex.\n"


def test_a_folder_or_path_outside_the_root_is_an_error(repo):
    with pytest.raises(ValueError, match="outside the project root"):
        load_instructions(repo, repo / "a")
    for arguments in ([".", "--root", "a"], [".", "--touched", "../x"]):
        done = command("context", *arguments, cwd=repo, status=2)
        assert "outside the project root" in done.stderr
    assert "is not a folder" in command("context", "nowhere", cwd=repo, status=2).stderr


def test_the_command_prints_the_bytes_on_disk(tmp_path):
    raw = "\ufeffé\r\n\x1b[31mno newline".encode()
    write(tmp_path, {"AGENTS.md": raw, "AGENTS.override.md/x": ""})
    line = [sys.executable, "-m", "mkdocs_agent_memory.cli", "context", ".", "--agent", "codex"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (raw, b"Warning: AGENTS.override.md: it is a folder.\n")
    data = json.loads(command(*line[3:], "--format", "json", cwd=tmp_path).stdout)
    assert (data["version"], data["layers"][0]["size"]) == (1, len(raw))


def test_the_loaders_need_neither_mkdocs_nor_jinja():
    code = "import sys, mkdocs_agent_memory.api; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"mkdocs", "jinja2"}.isdisjoint(modules)


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(ROOT / "docs/context.md"), False, encoding="utf-8")
    assert result.attempted and not result.failed
