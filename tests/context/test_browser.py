"""The context page and the command, on the same cases."""

import json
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
    ".rules/api.md": "API.",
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
    with hosted(folder / "site") as base:
        site = build(
            folder,
            config={"theme": theme, "site_url": base},
            sources=["claude/projects", "shop"],
        )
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
    assert "Waits for **/api/**" in page.inner_text("[data-status=off]")
    page.fill("[name=touched]", "api/a b.py\n../x")
    assert "Switched on by **/api/**" in page.inner_text("ol [data-kind=rule]")
    assert "../x is outside the project" in page.inner_text(".am-context .am-notice")
    line = "agent-memory context api/ --agent layered --touched 'api/a b.py'"
    assert page.inner_text(".am-context__command") == line


def test_search_finds_an_instruction_file(page, folder):
    page.goto(folder[1] + "../../search/?q=quokka")
    page.locator("a.am-result").click()
    page.locator("h1.am-title", has_text="web/CLAUDE.md").wait_for()
    assert "web/" in page.inner_text(".am-scope")
