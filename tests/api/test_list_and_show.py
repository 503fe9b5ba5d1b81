import json

import pytest
from click.testing import CliRunner
from support.site import note, write, write_memory

from mkdocs_agent_memory.cli import main

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture(autouse=True)
def memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_memory(tmp_path, {"deploy.md": note("Blog."), "Redis-TTL.md": note()}, "-home-dev-blog")
    files = {
        "MEMORY.md": "- [How we deploy](deploy.md)\n",
        "deploy.md": note(f"Migrate FIRST. [[small-prs]] {TOKEN} \x1b[2J", type="project"),
        "feedback_small_prs.md": note("Keep them small.", type="feedback"),
        "redis_ttl.md": note(),
        "user_me.md": note("Likes tea.", type="user"),
        "empty.md": "",
    }
    return write_memory(tmp_path, files)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [*map(str, arguments), "--source", "projects"])
    assert result.exit_code == status, result.output
    assert TOKEN not in result.output and "\x1b" not in result.output
    return result.stdout if "json" in arguments else result.output


def test_list_accounts_for_every_file():
    lines = [" ".join(line.split()) for line in run("list").splitlines()]
    assert "withheld shop/user_me.md Me (type: user)" in lines
    assert "skipped shop/empty.md (it is empty)" in lines
    assert any(x.startswith("published shop/deploy.md How we deploy (masked: ") for x in lines)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--query", "first migrate"], ["shop/deploy.md"]),
        (["--query", "first tea"], []),
        (["--query", TOKEN], []),
        (["--query", "empty"], ["shop/empty.md"]),
        (["--type", "Feedback"], ["shop/feedback_small_prs.md"]),
        (["--project", "-home-dev-blog"], ["blog/Redis-TTL.md", "blog/deploy.md"]),
        (["--project", "shop", "--type", "untyped"], ["shop/redis_ttl.md"]),
    ],
)
def test_list_filters(options, expected):
    listed = json.loads(run("list", *options, "--format", "json"))
    found = [*listed["memories"], *listed["indexes"], *listed["skipped_files"]]
    assert [f"{one['project']}/{one['file']}" for one in found] == expected
    assert f"Listed {len(expected)} of 8 files." in run("list", *options)


def test_instruction_files_are_listed_and_counted(tmp_path):
    files = {"CLAUDE.md": f"{TOKEN} @docs/ops.md", "docs/ops.md": "Ops", "CLAUDE.local.md": "Mine"}
    source = str(write(tmp_path / "api", files))
    listed = json.loads(run("list", source, "--format", "json"))["instructions"]
    assert {one["file"]: (one["withheld"], one["masked"]) for one in listed} == {
        "CLAUDE.md": (None, 1),
        "CLAUDE.local.md": ("CLAUDE.local.md", 0),
        "docs/ops.md": (None, 0),
    }
    text = run("list", source)
    assert "5 memories and 2 instruction files in 3 projects" in text
    assert "Masked 2 secrets." in text
    assert run("show", "api/docs/ops.md", source).endswith("Ops\n")


def test_an_unknown_project_is_an_error():
    assert "Found: blog, shop" in run("list", "--project", "shoe", status=2)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("shop/deploy", "shop/deploy.md"),
        ("blog/deploy.md", "blog/deploy.md"),
        ("Small-PRs", "shop/feedback_small_prs.md"),
        ("redis_ttl", "shop/redis_ttl.md"),
        ("shop/MEMORY.md", "shop/MEMORY.md"),
        ("projects/-home-dev-blog/memory/deploy.md", "blog/deploy.md"),
    ],
)
def test_show_finds(name, expected):
    shown = json.loads(run("show", name, "--format", "json"))["memory"]
    assert f"{shown['project']}/{shown['file']}" == expected


def test_show_prints_the_local_view():
    assert "withheld  (type: user)\n\nLikes tea.\n" in run("show", "user_me")
    assert "Linked from: shop/deploy.md" in run("show", "small-prs")
    assert "‹masked›" in run("show", "shop/deploy")


def test_show_says_why_it_cannot():
    assert "could be blog/deploy.md, shop/deploy.md" in run("show", "deploy", status=2)
    assert "No memory is called 'nope'" in run("show", "nope", status=2)
    assert "No memory is called ''" in run("show", "", status=2)
    assert "skipped: it is empty" in run("show", "shop/empty", status=2)
