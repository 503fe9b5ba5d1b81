"""From `init` to a team's site."""

import json
import subprocess

import pytest
from support.secrets import Secrets
from support.site import Built, command, holding, note, write
from support.terminal import answer

from mkdocs_agent_memory.sources.slugs import claude_slug

SUSPECT = Secrets(1).password()
TOKEN = Secrets(1).make("github")
COLLECT = ("collect", "team", "--author", "Ann")


@pytest.fixture
def clone(site, home):
    shop = {
        "a.md": f"The demo has {SUSPECT} today.\nAsk ann@one.test.\nOn 10.61.72.83.\nUse {TOKEN}",
        "b.md": "One.\n<!-- private -->\nTwo.\n<!-- /private -->",
        "user_me.md": note(type="user"),
    }
    write(home / ".claude/projects/-home-dev-shop/memory", shop)
    write(home / ".claude/projects/-home-dev-jobs/memory", {"a.md": "Headhunted."})
    site.file.unlink()
    (site.folder / "mkdocs.yml").unlink()
    return site


def test_the_audit_in_a_clone_decides_what_the_team_gets(clone):
    clone.run("init", ".", "--ci", "github")
    assert "nobody has chosen: jobs, shop. To choose" in clone.run(*COLLECT).stdout
    assert not list(clone.folder.glob("team/*/*"))
    answer("nyyns", clone.folder)
    plan = clone.run(*COLLECT, "--dry-run").stdout
    for line in (
        "hide    jobs/  (1 file withheld for the audit)",
        "hide    shop/user_me.md  (withheld for type: user)",
        "hide    shop/b.md  (1 private passage)",
        "send    shop/a.md:1  (possible password, as written)",
        "mask    shop/a.md:2  (e-mail address)",
        "mask    shop/a.md:3  (IP address, pending approval)",
        "mask    shop/a.md:4  (GitHub token)",
    ):
        assert line in plan.splitlines()
    values = json.loads(clone.run(*COLLECT, "--dry-run", "--format", "json").stdout)["values"]
    assert [one["state"] for one in values] == ["published", "masked", "pending", "masked"]

    clone.run(*COLLECT)
    command("build", cwd=clone.folder)
    assert Built(clone.folder / "site", "").holding(SUSPECT)
    for word in ("Headhunted", "ann@one.test", "10.61.72.83", TOKEN):
        assert holding(clone.folder, word) == []
    assert clone.pending("team") == clone.pending("team", projects=True) == []


def test_projects_that_were_not_chosen_are_not_asked_about(clone):
    clone.run("init", ".", "--ci", "github")
    clone.run(*COLLECT, "--project", "shop")
    assert clone.pending(projects=True) == []
    assert {place["project"] for item in clone.pending() for place in item["places"]} == {"shop"}


def test_a_project_that_the_team_calls_otherwise_is_asked_about_once(clone, home):
    checkout = home / "our-api"
    subprocess.run(["git", "init", "-q", checkout], check=True)
    remote = ["git", "remote", "add", "origin", "https://git.test/acme/api.git"]
    subprocess.run(remote, cwd=checkout, check=True)
    write(home / ".claude/projects" / claude_slug(str(checkout)) / "memory", {"a.md": "One."})
    clone.run("init", ".", "--ci", "github")
    site = clone.folder
    answer("nyn", site)
    clone.run(*COLLECT)
    assert [path.name for path in site.glob("team/*/*/*/") if path.is_dir()] == ["api"]
    assert clone.pending(projects=True) == clone.pending("team", projects=True) == []


def test_a_site_with_a_team_folder_does_not_publish_its_builders_memory(clone):
    clone.run("init", ".")
    assert "ann@one.test" not in clone.published()
    assert "add `sources: [team]`" in clone.run(*COLLECT, "--project", "shop").output
    assert "Add `sources: [team]`" in command("build", cwd=clone.folder, status=2).stderr
    assert "Add `sources: [team]`" in clone.run("export", "--format", "notes", status=2).output
    assert not (clone.folder / "site").exists()


def test_list_in_a_clone_says_what_collect_would_send(clone):
    clone.run("init", ".", "--ci", "github")
    config = clone.folder / "mkdocs.yml"
    config.write_text(
        config.read_text().replace("  sources:", "  exclude: [user_me]\n    sources:")
    )
    assert "nobody has chosen: jobs, shop" in clone.run("list").output
    clone.approve_projects()
    said = clone.run("list").output
    assert "matches no file" not in said
    assert "0 memories" not in said and "`collect` would send 3 memories in 2 projects" in said
    clone.run(*COLLECT, "--project", "shop")
    assert "would send 2 memories in 1 project" in clone.run("list").output
