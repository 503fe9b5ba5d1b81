"""The context page and the command, on the same cases."""

import json
import shlex
from itertools import product

import pytest
from click.testing import CliRunner
from support.browser import hosted
from support.site import build, git, note, write

from mkdocs_agent_memory.cli import main
from mkdocs_agent_memory.sources.slugs import apr_slug, claude_slug

REPOSITORY = {
    "AGENTS.md": "Root.\n" * 5000,
    "api/AGENTS.md": "日本語\n" * 500,
    "api/v1/AGENTS.override.md": "Deep.",
    "web/CLAUDE.md": "<!-- hidden -->\nSee @../docs/style.md for the quokka.",
    "web/.claude/rules/near.md": note("Near.", paths="*.css"),
    "<i>'odd/CLAUDE.md": "Odd.",
    "docs/style.md": "Style, and @../package.json",
    "package.json": "{}",
    ".claude/memory/kept.md": "Kept in the repository.",
    ".claude/rules/always.md": "Always.",
    ".claude/rules/ts.md": note("@../../docs/style.md", paths="**/src/**/*.{ts,tsx}, [!a]?.*.md"),
    ".claude/rules/off.md": "Excluded.",
    ".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/rules/off.md"]}),
    ".rules/api.md": "API.",
    "api/v1/AGENTS.md": "Hidden.",
    "GEMINI.md": "Another agent's.",
}
FOLDERS = ["", "api/", "api/v1/", "web/", "<i>'odd/"]
TOUCHED = [[], ["rapid/a.js"], ["./api/src/x/a.tsx", "web/a.css"], ["b😀.x.md", "x\\..\\api\\"]]
ROWS = """rows => rows.map(row => [
    row.querySelector(".am-row__title").textContent,
    row.dataset.status,
    row.querySelector(".am-layer__size").textContent.replaceAll(",", "").match(/\\d+/g).map(Number),
    Number(row.textContent.match(/at line (\\d+)/)?.[1]) || null,
])"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("context")
    repo = write(folder / "shop", REPOSITORY)
    git(repo, "init")
    index = {"MEMORY.md": "- line\n" * 210, "fact.md": "Fact."}
    write(folder / "claude/projects" / claude_slug(str(repo)) / "memory", index)
    (folder / "apr/projects").mkdir(parents=True)
    slug = folder / "claude/projects" / claude_slug(str(repo))
    (folder / "apr/projects" / apr_slug(str(repo))).symlink_to(slug)
    theme = {"name": "material", "features": ["navigation.instant"]}
    with hosted(folder / "site") as base, pytest.MonkeyPatch.context() as patch:
        patch.setenv("APR_CONFIG", str(folder / "apr"))
        site = build(
            folder,
            config={"theme": theme, "site_url": base},
            sources=["claude/projects", "shop"],
        )
        patch.undo()
        yield folder, base + site.catalog["projects"][0]["url"]


def expected(layer):
    sizes = [layer["loaded"], layer["size"]][layer["loaded"] == layer["size"] :]
    line = layer["cut_line"] if layer["status"] == "cut" else None
    return [layer["file"], layer["status"], sizes, line]


def test_page_and_command_agree(page, folder, monkeypatch):
    folder, project = folder
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / "claude"))
    monkeypatch.setenv("APR_CONFIG", str(folder / "apr"))
    page.goto(project)
    page.get_by_role("link", name="See what an agent loads").click()
    seen = set()
    for agent, at in product(["claude", "codex", "apr", "layered"], FOLDERS):
        page.select_option("[name=agent]", agent)
        page.select_option("[name=folder]", at)
        for touched in TOUCHED:
            page.fill("[name=touched]", "\n".join(touched))
            line = ["context", str(folder / "shop" / at), "--agent", agent, "--format", "json"]
            done = CliRunner().invoke(main, [*line, *(f"--touched={path}" for path in touched)])
            layers = json.loads(done.stdout)["layers"]
            shown = page.locator("ol.am-layers > li").evaluate_all(ROWS)
            assert shown == [expected(layer) for layer in layers], (agent, at, touched)
            seen |= {(layer["kind"], layer["status"]) for layer in layers}
    assert len(seen) == 7  # every kind but the user's, and each way to lose text


def test_the_page_explains_the_budget_and_the_rules(page, folder):
    page.goto(folder[1] + "loaded--context/")
    page.select_option("[name=agent]", "layered")
    page.select_option("[name=folder]", "api/")
    assert "Budget: 32,766 of 32,768 bytes" in page.inner_text(".am-context__total")
    assert "Waits for **/api/**" in page.inner_text(".am-context .am-panel")
    page.fill("[name=touched]", "api/a b.py\n../x")
    assert "Switched on by **/api/**" in page.inner_text("ol [data-kind=rule]")
    assert "../x is outside the project" in page.inner_text(".am-context .am-notice")
    line = "agent-memory context api/ --agent layered --touched 'api/a b.py'"
    assert page.inner_text(".am-context__command") == line


def test_the_page_says_why_a_file_is_not_loaded(page, folder):
    for query, file, why in [
        ("", "web/CLAUDE.md", "Waits for a touched path in web/"),
        ("", "GEMINI.md", "Claude Code does not look for this file"),
        ("", ".claude/rules/off.md", "claudeMdExcludes"),
        ("", "Memory", "only when the agent asks"),
        ("folder=web/", "AGENTS.md", "because web/CLAUDE.md loads"),
        ("agent=codex", "api/AGENTS.md", "an agent that starts in api/"),
        ("agent=codex&folder=api/v1/", "api/v1/AGENTS.md", "AGENTS.override.md takes its place"),
    ]:
        page.goto(f"{folder[1]}loaded--context/?{query}")
        row = page.locator("[data-status=off]").filter(has=page.get_by_text(file, exact=True))
        assert why in row.first.inner_text()


def test_the_choices_are_kept_in_the_url(page, folder):
    page.goto(folder[1] + "loaded--context/?agent=nobody&folder=nowhere")
    choices = {"agent": "layered", "folder": "api/", "touched": "api/a.py\nb&c.py"}
    page.select_option("[name=agent]", choices["agent"])
    page.select_option("[name=folder]", choices["folder"])
    page.fill("[name=touched]", choices["touched"])
    page.locator("ol.am-layers").get_by_role("link", name=".rules/api.md").click()
    page.locator("h1", has_text=".rules/api.md").wait_for()
    for leave in (page.go_back, page.reload):
        leave()
        page.locator("ol [data-kind=rule]").wait_for()
        assert {name: page.input_value(f"[name={name}]") for name in choices} == choices


def test_they_agree_outside_git_on_absolute_paths_and_on_whose_memory_it_is(
    page, home, tmp_path, monkeypatch
):
    names = ["CLAUDE.md", "AGENTS.md", "sub/CLAUDE.md", "sub/AGENTS.md"]
    roots = {"claude": home / ".claude/projects", "apr": home / ".config/apr/projects"}
    for owner, slug in (("claude", claude_slug), ("apr", apr_slug)):
        repo = write(tmp_path / f"by{owner}", dict.fromkeys(names, "Text."))
        write(roots[owner] / slug(str(repo)) / "memory", {"MEMORY.md": "Index."})
    site = build(tmp_path, sources=[*map(str, roots.values()), "byclaude", "byapr"])
    assert len(site.catalog["projects"]) == 2
    with hosted(site.path) as base:
        for project in site.catalog["projects"]:
            monkeypatch.chdir(repo := tmp_path / project["name"])
            page.goto(f"{base}{project['url']}loaded--context/")
            page.fill("[name=touched]", f"{repo}/sub/x.py")
            for agent, at in product(["claude", "codex", "apr", "layered"], ["", "sub/"]):
                page.select_option("[name=agent]", agent)
                page.select_option("[name=folder]", at)
                line = shlex.split(page.inner_text(".am-context__command"))[1:-2]
                line += ["--touched", f"{repo}/sub/x.py", "--format", "json"]
                layers = json.loads(CliRunner().invoke(main, line).stdout)["layers"]
                shown = page.locator("ol.am-layers .am-row__title").all_inner_texts()
                start = at if agent == "codex" else ""
                assert shown == [start + layer["file"] for layer in layers], (repo, agent, at)
                assert ("MEMORY.md" in shown) == (repo.name == f"by{agent}")


def test_search_finds_an_instruction_file(page, folder):
    page.goto(folder[1] + "../../search/?q=quokka")
    page.locator("a.am-result").click()
    page.locator("h1.am-title", has_text="web/CLAUDE.md").wait_for()
    assert "web/" in page.inner_text(".am-scope")
