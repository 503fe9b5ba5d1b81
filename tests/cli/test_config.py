"""How commands find and read mkdocs.yml."""

import os

import pytest
from support.site import Built, command, configure, holding, note, run, write, write_memory

START = "site_name: T\ntheme: material\n"
OURS = "plugins:\n  - agent-memory:\n      sources: [projects]\n      exclude: [client.md]\n"
READING = [
    ("list",),
    ("search", "text"),
    ("show", "a"),
    ("check", "--fail-on", "never"),
    ("changes",),
    ("review",),
    ("snapshot",),
    ("export", "--format", "notes"),
    ("collect", "team", "--author", "Ann", "--all-projects"),
]


@pytest.fixture
def folder(tmp_path):
    write_memory(tmp_path, {"a.md": note(), "client.md": note("zqclient")})
    return write(tmp_path, {"docs/index.md": "# Home"})


@pytest.mark.parametrize("inherits", [False, True])
def test_only_build_runs_a_configs_code(folder, inherits):
    code = f"extra:\n  x: !!python/object/apply:os.mkdir ['{folder}/ran']\n"
    write(folder, {"base.yml": code})
    write(folder, {"mkdocs.yml": START + OURS + ("INHERIT: base.yml" if inherits else code)})
    for arguments in READING:
        assert f"rules of {folder}/mkdocs.yml" in command(*arguments, cwd=folder).stderr
    command("audit", cwd=folder, status=2)
    assert not (folder / "ran").exists()
    write(folder, {"mkdocs.yml": START + OURS + "extra:\n  x: !!python/object/apply:print [ran]"})
    assert "ran" in command("build", cwd=folder).stdout


def test_other_tags_are_passed_over_and_env_counts(folder, monkeypatch):
    monkeypatch.setenv("HIDDEN", "client.md")
    tags = "extra: {a: !!python/name:not_installed.x '', b: !relative '', c: !include {x: y}}\n"
    write(folder, {"mkdocs.yml": tags + OURS.replace("[client.md]", "[!ENV HIDDEN]")})
    assert "1 for exclude" in command("list", cwd=folder).stderr
    write(folder, {"mkdocs.yml": OURS.replace("[client.md]", "!include hidden.yml")})
    assert "option 'exclude'" in command("list", cwd=folder, status=2).stderr


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("plugins:\n  - agent-memory:\n    exclude: [client.md]", 3),
        ("plugins:\n  agent-memory:\n  exclude: [client.md]", 3),
        ("plugins:\n  - agent-memory\n  - exclude:\n      - client.md", 3),
        ("plugins:\n  - agent-memory:\n    mask: {patterns: [x]}", 3),
        ("plugins:\n  agent-memory:\n  projects: {shop: {url: x}}", 3),
        ("plugins:\n  - agent-memory\nexclude: [client.md]", 3),
        ("plugins:\n  - agent_memory:\n      exclude: [client.md]", 2),
        ("plugins:\n  - search\n  - Agent-Memroy:\n      exclude: [client.md]", 3),
        ("plugins:\n  mkdocs-agent-memory:\n    exclude: [client.md]", 2),
        ("plugin:\n  - agent-memory:\n      exclude: [client.md]", 2),
        ("Plugins: [agent-memory]", 1),
        ("plugins:\nagent-memory:\n  exclude: [client.md]", 2),
        ("theme:\n  plugins:\n    - agent-memory:\n        exclude: [client.md]", 3),
        ("plugins:\n  - search:\n      agent-memory:\n        exclude: [client.md]", 3),
        ("plugins:\n  agent-memory:\n    exclude: [client.md]\n    exclude: [b]", 4),
        ("plugins:\n  agent-memory:\n    exclude: [client.md]\nplugins: [search]", 4),
        ("INHERIT: base.yml\nplugins: [search]", 2),
        ("INHERIT: base.yml\nplugins: [search, agent-memory]", 2),
        ("plugins:\n  - agent-memory:\n    excludes: [client.md]", 3),
        ("plugins:\n  - agent-memory:\n  - search:\n      exclude: [client.md]", 4),
        ("INHERIT: base.yml\nexclude: [a.md]", 2),
    ],
)
def test_a_config_that_would_drop_our_options_is_refused(folder, text, line):
    write(folder, {"mkdocs.yml": text, "base.yml": OURS})
    done = command("collect", "team", "projects", "--author", "Ann", cwd=folder, status=2)
    assert f"mkdocs.yml:{line}: " in done.stderr


def test_mkdocs_itself_refuses_an_option_at_the_top(folder):
    write(folder, {"mkdocs.yml": START + OURS + "include: [a.md]"})
    assert "mkdocs.yml:7: `include`" in run("mkdocs", "build", cwd=folder, status=1).stderr


def test_look_alikes_are_no_mistake(folder):
    others = "  - exclude:\n      glob: ['*.tmp']\n  - projects\n  - mine:\n      exclude: [x]\n"
    rest = "nav:\n  - Agent memory:\n    - sources: a.md\nwatch: [agent-memory]\n"
    rest += "extra: {agent_memory: {sources: docs}}\n"
    write(folder, {"mkdocs.yml": f"site_name: Agent memory\n{OURS}{others}{rest}"})
    assert "1 for exclude" in command("list", cwd=folder).stderr


def test_a_config_that_inherits_itself_is_one_line(folder):
    write(folder, {"mkdocs.yml": "INHERIT: mkdocs.yml"})
    assert "inherits itself" in command("list", cwd=folder, status=2).stderr


@pytest.mark.parametrize("text", ["INHERIT: gone.yml", "site_url: {{ cookiecutter.url }}"])
def test_another_projects_broken_config_above_stops_nothing(folder, text):
    write(folder, {"mkdocs.yml": text})
    assert "shop/a.md" in command("list", "../projects", cwd=folder / "docs").stdout
    write(folder, {"mkdocs.yml": "INHERIT: base.yml", "base.yml": OURS + text})
    assert "cannot be read" in command("list", "../projects", cwd=folder / "docs", status=2).stderr


def test_the_config_is_found_from_below(folder):
    configure(folder, exclude=["client.md"])
    assert f"rules of {folder}/mkdocs.yml" in command("build", cwd=folder / "docs").stderr
    assert Built(folder / "site").files() == {"a.md"}
    assert holding(folder / "site", "zqclient") == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_another_users_config_above_is_not_run(folder):
    configure(folder)
    os.chown(folder / "mkdocs.yml", 12345, 12345)
    assert "another user" in command("build", cwd=folder / "docs", status=2).stderr
