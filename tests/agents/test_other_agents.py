import json

import pytest
from support.site import ROOT, SHOP, build, command, note, write

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source

ALL = ("qwen", "gemini", "codex", "serena", "cline")
HOME = {
    f".claude/projects/{SHOP}/memory/own.md": "Claude's",
    f".qwen/projects/{SHOP}/memory/MEMORY.md": "- [Queues](project/deep/q.md)\n" + "-\n" * 300,
    f".qwen/projects/{SHOP}/memory/project/deep/q.md": note(name="Free text", type="project"),
    f".qwen/projects/{SHOP}/memory/user/me.md": note(type="user"),
    ".gemini/projects.json": json.dumps({"projects": {"/home/dev/shop": "shop-1"}}),
    ".gemini/GEMINI.md": "Not memory",
    ".gemini/tmp/shop-1/memory/g.md": "Gemini's",
    ".gemini/tmp/shop-1/memory/draft.patch": "Unapproved",
    ".gemini/tmp/shop-1/memory/skills/new/SKILL.md": "Unapproved",
    ".gemini/tmp/shop-1/plans/plan.md": "Not memory",
    ".codex/AGENTS.md": "Not memory",
    ".codex/memories/MEMORY.md": "# Lessons\n[Other title](skills/s.md)",
    ".codex/memories/skills/s.md": "Skill",
    ".codex/memories/raw_memories.md": "Raw",
    ".codex/memories/phase2_workspace_diff.md": "Diff",
    ".codex/memories/rollout_summaries/r.md": "Rollout",
}
REPOSITORY = {
    "README.md": "Not memory",
    ".git/HEAD": "",
    ".qwen/team-memory/t.md": "Team",
    ".serena/project.yml": "x: 1",
    ".serena/memories/core.md": "See `mem:auth/login`.",
    ".serena/memories/auth/login.md": "Login",
    "memory-bank/progress.md": "# Progress",
}
KEYS = {
    "qwen": {"shop/tool--qwen/project/deep/q"},
    "gemini": {"shop/tool--gemini/g"},
    "codex": {"codex/tool--codex/memory--a266fe", "codex/tool--codex/skills/s"},
}
IN_REPOSITORY = {
    "qwen": {"app/tool--qwen/t"},
    "serena": {"app/tool--serena/core", "app/tool--serena/auth/login"},
    "cline": {"app/tool--cline/progress"},
}


def read(*sources, agents=()):
    settings = Settings(tuple(map(Source, sources)) or None, agents=agents)
    build = pipeline.run(settings, published=True, stages=())
    return build.view, build.report


def keys(*sources, agents=()):
    return {memory.key for memory in read(*sources, agents=agents)[0].memories()}


@pytest.fixture(autouse=True)
def repository(home):
    write(home, HOME)
    return write(home / "app", REPOSITORY)


@pytest.mark.parametrize("agents", [(), *zip(ALL)])
def test_only_the_named_agents_are_read(repository, agents):
    assert keys(agents=agents) == {"shop/own"}.union(*(KEYS.get(a, ()) for a in agents))
    assert keys(repository, agents=agents) == set().union(
        *(IN_REPOSITORY.get(agent, ()) for agent in agents)
    )


def test_a_folder_that_is_not_read_gets_a_hint(repository):
    notices = read(repository, agents=("qwen", "serena"))[1].notices
    assert list(notices) == ["app/memory-bank is not read. To read it, set `agents: [cline]`."]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        *((path, KEYS["qwen"]) for path in (".qwen", ".qwen/projects")),
        *((f".qwen/projects/{SHOP}{end}", KEYS["qwen"]) for end in ("", "/memory")),
        *((f".gemini{end}", KEYS["gemini"]) for end in ("", "/tmp", "/tmp/shop-1/memory")),
        *((path, KEYS["codex"]) for path in (".codex", ".codex/memories")),
        *((f"app/.qwen{end}", IN_REPOSITORY["qwen"]) for end in ("", "/team-memory")),
        *((f"app/.serena{end}", IN_REPOSITORY["serena"]) for end in ("", "/memories")),
        ("app/memory-bank", IN_REPOSITORY["cline"]),
    ],
)
def test_a_folder_given_directly_is_detected(home, source, wanted):
    assert keys(home / source) == wanted


def test_one_project_of_a_root_brings_no_other(home):
    write(home, {".qwen/projects/-home-dev-api/memory/a.md": "A"})
    assert keys(home / ".qwen/projects" / SHOP) == KEYS["qwen"]


def test_claude_codes_load_limit_is_not_another_agents(home):
    view, _ = read(home / ".qwen")
    assert view.projects["shop"].indexes[0].load is None
    assert [(m.title, m.type) for m in view.memories()] == [("Queues", "project")]


@pytest.mark.parametrize("mapping", ["{", "[]", '{"projects": {"/a": []}}', "{}"])
def test_gemini_without_its_mapping(home, mapping):
    write(home, {".gemini/projects.json": mapping})
    assert keys(home / ".gemini") == {"shop-1/tool--gemini/g"}


def test_codex_has_no_index_and_its_working_files_stay_out(home, monkeypatch):
    moved = (home / ".codex").rename(home / "elsewhere")
    (moved / "memories/link.md").symlink_to("raw_memories.md")
    assert keys(moved) == KEYS["codex"]
    monkeypatch.setenv("CODEX_HOME", str(moved))
    project = read(agents=("codex",))[0].projects["codex"]
    assert project.indexes == ()
    assert [(m.title, m.unindexed) for m in project.memories] == [("Lessons", False), ("S", False)]


def test_serenas_links(repository):
    view, _ = read(repository / ".serena")
    assert view.links["app/tool--serena/core"] == ("app/tool--serena/auth/login",)


def test_the_page_names_the_agent_once_also_after_collect(home, repository, tmp_path):
    command("collect", "team", "--author", "Ann", home / ".codex", "--all-projects", cwd=tmp_path)
    samples = ROOT / "site_template/sample_agents"
    sources = [repository, home / ".gemini", "team", samples / "help-centre/memory-bank"]
    site = build(tmp_path, sources=list(map(str, sources)), agents=list(ALL))
    for file, label in {
        "t.md": "Qwen Code",
        "g.md": "Gemini CLI",
        "MEMORY.md": "Ann · Codex",
        "core.md": "Serena",
        "progress.md": "Cline",
        "activeContext.md": "Cline",
    }.items():
        assert site.memory(file).select_one(".am-facts").text.count(label) == 1
    assert keys(samples / "codex/memories") == {
        "codex/tool--codex/memory--a266fe",
        "codex/tool--codex/release-checklist",
    }


@pytest.mark.parametrize(
    ("agent", "variable", "below"),
    [("qwen", "QWEN_HOME", ""), ("gemini", "GEMINI_CLI_HOME", ".gemini")],
)
def test_a_moved_home_is_followed(home, monkeypatch, agent, variable, below):
    moved = home / "elsewhere" / below
    moved.parent.mkdir(exist_ok=True)
    (home / f".{agent}").rename(moved)
    monkeypatch.setenv(variable, str(home / "elsewhere"))
    assert keys(agents=(agent,)) == {"shop/own", *KEYS[agent]}
    assert keys(moved) == KEYS[agent]


def test_codexs_second_memory_folder_is_read(home):
    write(home / ".codex/memories_v2", {"new.md": "New", "rollout_summaries/r.md": "Rollout"})
    both = {*KEYS["codex"], "codex/tool--codex/part--2/new"}
    assert keys(home / ".codex") == keys(agents=("codex",)) - {"shop/own"} == both
    assert keys(home / ".codex/memories_v2") == {"codex/tool--codex/new"}


def test_a_lower_cased_windows_slug_is_the_same_project(home):
    slugs = (".qwen/projects/e--lab", ".claude/projects/E--Lab")
    folders = [write(home / slug / "memory", {"a.md": "A"}) for slug in slugs]
    (project,) = read(*folders)[0].projects.values()
    assert (project.name, len(project.memories)) == ("E--Lab", 2)
