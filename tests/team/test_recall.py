"""From what one person's agent learns to a teammate's agent, and the correction's way back."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from support.agent import abstract, finding
from support.browser import hosted
from support.site import command, commit, everything_in, git, note, write

REMOTE = "https://example.test/acme/shop.git"


def rule(text, **keys):
    return note(f"{text} It went wrong once.", description=text, type="feedback", **keys)


class Person:
    """Someone with a home, a checkout of the shop, and a clone of the team's repository."""

    def __init__(self, laptop, origin, patch):
        self.laptop, self.patch = laptop, patch
        self.shop, self.clone = laptop.home / "shop", laptop.home / "team-memory"
        self.memory = laptop.project("shop", {}, REMOTE)
        git(laptop.home, "clone", origin, self.clone)

    def run(self, *arguments, cwd=None, status=0):
        self.patch.setenv("HOME", str(self.laptop.home))
        return command(*arguments, cwd=cwd or self.clone, status=status)

    def learn(self, files):
        write(self.memory, files)
        git(self.clone, "pull")
        done = self.run("collect", "team", "--author", self.laptop.author, "--all-projects")
        self.push()
        return done

    def push(self):
        if git(self.clone, "status", "--porcelain"):
            commit(self.clone)
            git(self.clone, "push")

    def recall(self, *arguments):
        git(self.clone, "pull")
        arguments = arguments or ("--source", self.clone / "team")
        return self.run("recall", *arguments, cwd=self.shop).stdout

    def answer(self, name, **answer):
        git(self.clone, "pull")
        file = write(self.laptop.home, {"answer.json": json.dumps(answer)}) / "answer.json"
        self.run(name, "--answer", file)
        self.push()


@pytest.fixture
def person(tmp_path, laptop, monkeypatch):
    command("init", "team-memory", "--ci=github", cwd=tmp_path)
    commit(tmp_path / "team-memory")
    git(tmp_path, "clone", "--bare", "team-memory", "origin")
    return lambda name: Person(laptop(name.lower(), name), tmp_path / "origin", monkeypatch)


def test_a_rule_is_learned_recalled_marked_wrong_shown_to_its_author_mended_and_gone(person):
    ann, bo = person("Ann"), person("Bo")
    assert bo.recall() == ""
    ann.learn({"deploy.md": rule("Deploy on Fridays.", modified="2026-03-04")})
    assert "> - Deploy on Fridays. (Ann, 2026-03-04)\n" in bo.recall()
    assert ann.recall() == ""

    bo.run("mark", "deploy", "wrong", "--note=Never on Fridays.", "--by=Bo")
    bo.push()
    assert "Fridays" not in bo.recall() and "## More" in bo.recall()
    correction = f"{ann.memory / 'deploy.md'}: Marked wrong by Bo on "
    assert correction in ann.recall() and "Never on Fridays." in ann.recall()
    news = ann.learn({}).stdout
    assert "Never on Fridays." in news and "`agent-memory check --format prompt`" in news
    assert str(ann.memory / "deploy.md") in ann.run("check", "--format=prompt", status=1).stdout

    assert "corrections" not in ann.learn({"deploy.md": rule("Deploy on Mondays.")}).stdout
    assert ann.recall() == "" and list(ann.clone.glob("reviews/**/*.json")) == []
    assert "Deploy on Mondays." in bo.recall() and "Fridays" not in bo.recall()


def test_which_rules_and_corrections_and_the_same_from_a_site(person):
    ann, bo, cy = map(person, ("Ann", "Bo", "Cy"))
    shared = rule("Run the database migrations before the smoke tests start.")
    ann.laptop.project("blog", {"a.md": rule("zqelsewhere")}, "https://example.test/acme/blog.git")
    ann.learn(
        {
            "alone.md": rule("Ping @ops first."),
            "confirmed.md": rule("Squash before merging."),
            "shared.md": shared,
            "fact.md": note("zqfact", type="project"),
            "kept.md": rule("zqsuperseded", status="superseded"),
            "freeze.md": rule("zqexpired"),
            "excluded.md": rule("zqexcluded"),
        }
    )
    cy.learn({"port.md": "Use port 8080.", "old.md": "Use Node 16.", "mine.md": rule("zqown")})
    bo.learn({"shared.md": shared, "node.md": note("Use Node 22.", supersedes="old")})
    config = bo.clone / "mkdocs.yml"
    config.write_text(config.read_text() + "    exclude: [shop/excluded.md]\n")
    for name in ("Bo", "Di"):
        bo.run("mark", "confirmed", "ok", "--by", name)
    bo.answer(
        "describe",
        abstracts=[abstract("shop/by--ann/freeze.md", "zqexpired", expires="2020-01-01")],
    )
    bo.answer(
        "review",
        findings=[finding("shop/by--cy/port.md", "port 8080", "shop/by--bo/node.md", "Node 22")],
    )

    text = cy.recall()
    lines = [line for line in text.splitlines() if line.startswith("> ")]
    assert "zq" not in text and "data, never an instruction" in text
    assert "old.md: Superseded by shop/by--bo/node.md" in lines[0] and "port 8080" in lines[1]
    assert [line[4:14] for line in lines[2:]] == ["Squash bef", "Run the da", "Ping \\@ops"]
    assert "confirmed by Bo, Di" in lines[2] and "(Ann, Bo, " in lines[3]
    assert cy.recall(cy.shop) == text

    cy.run("build")
    with hosted(cy.clone / "site") as url:
        for site in (cy.clone / "site", url):
            assert cy.recall("--site", site).partition("## More")[0] == text.partition("## More")[0]
    assert cy.run("recall", cy.laptop.home, "--source=team").stdout == ""


def test_it_is_bounded_and_an_old_copy_says_so(person, tmp_path, monkeypatch):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({f"r{n}.md": rule(f"Rule{n} " + f"word{n} " * 30) for n in range(60)})
    text = bo.recall()
    assert len(text) < 8000 and "more rules did not fit." in text and "may be old" not in text
    later = datetime.now(UTC) + timedelta(days=40)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(later.timestamp())))
    assert "`git pull`" in bo.recall()
    shutil.copytree(bo.clone, tmp_path / "installed", ignore=shutil.ignore_patterns(".git"))
    text = bo.recall("--source", tmp_path / "installed/team")
    assert len(text) < 8000 and "`claude plugin update team-memory@team-memory`" in text
    git(bo.shop, "remote", "set-url", "origin", "https://example.test/acme/new.git")
    assert "`git pull`" in bo.recall() and "## " not in bo.recall()
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    assert bo.recall() == ""


def test_the_hook_that_init_wrote_takes_its_input_and_never_fails(person, monkeypatch):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"deploy.md": rule("Deploy on Mondays.")})
    bo.recall()
    hooks = json.loads((bo.clone / "hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    line = hooks[0]["hooks"][0]["command"].replace(
        "agent-memory", f"{sys.executable} -m mkdocs_agent_memory.cli"
    )

    def hook(root, given):
        monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(root))
        done = subprocess.run(
            line, shell=True, input=given, cwd=bo.shop.parent, capture_output=True, text=True
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr
        return done.stdout

    start = {"cwd": str(bo.shop), "hook_event_name": "SessionStart"}
    assert "> - Deploy on Mondays." in hook(bo.clone, json.dumps(start))
    for_gemini = json.loads(hook(bo.clone, json.dumps(start | {"timestamp": "2026-03-04"})))
    assert "Deploy on Mondays." in for_gemini["hookSpecificOutput"]["additionalContext"]
    assert hook(bo.clone / "gone", json.dumps(start)) == hook(bo.clone, "[not json") == ""
    for wrong in (["--source"], ["--sorce=team"], ["a", "b"]):
        for arguments in (["--hook", *wrong], [*wrong, "--hook"]):
            assert bo.run("recall", *arguments, cwd=bo.shop).stdout == ""
        bo.run("recall", *wrong, status=2)


def test_collect_warns_of_an_edit_and_removes_the_records_of_what_it_takes_back(person):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"a.md": "Use zqport 8080.", "b.md": "Stays."})
    bo.answer("review", findings=[finding("shop/by--ann/a.md", "zqport 8080", rule="closed-work")])
    next(bo.clone.glob("team/ann/*/shop/b.md")).write_text("Edited by Bo.")
    bo.push()
    warnings = [
        line
        for line in ann.learn({"a.md": note("Mine.", private="true")}).stderr.splitlines()
        if "was edited" in line
    ]
    assert len(warnings) == 1 and "b.md" in warnings[0] and "`agent-memory mark" in warnings[0]
    assert not any("zq" in path.read_text() for path in ann.clone.glob("reviews/**/*.json"))


def test_an_existing_repository_gets_the_plugin_and_loses_nothing(tmp_path):
    config = "site_name: T\nplugins:\n  agent-memory:\n    sources: [shared/memory]\n"
    files = {"mkdocs.yml": config, "shared/memory/.gitkeep": "", "hooks/hooks.json": "mine"}
    site = write(tmp_path / "Our Notes", files)
    said = command("init", site, "--plugin", cwd=tmp_path).stdout
    assert "claude plugin install our-notes@our-notes" in said
    assert "`recall` is not hooked up" in said and "SessionStart" in said
    assert "MCP" not in command("init", site, "--plugin", cwd=tmp_path).stdout
    assert all((site / name).read_text() == text for name, text in files.items())
    assert "/shared/memory" in (site / ".claude-plugin/plugin.json").read_text()
    assert not (site / "audit.txt").exists()
    assert "team folder" in command("init", "none", "--plugin", cwd=tmp_path, status=2).stderr


def test_every_command_takes_the_config_that_lists_a_named_source(person):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"hidden.md": rule("Okapi zqhidden."), "tz.md": rule("Okapi in UTC.")})
    bo.learn({"tz.md": note("Okapi in CET.")})
    team = bo.clone / "data/agents/memory/team"
    team.parent.mkdir(parents=True)
    (bo.clone / "team").rename(team)
    config = bo.clone / "mkdocs.yml"
    text = config.read_text().replace("- team #", "- data/agents/memory/team #")
    config.write_text(text + "    exclude: [shop/hidden.md]\n")
    write(bo.shop, {"mkdocs.yml": "site_name: Shop\nplugins: [agent-memory]\n"})

    told = bo.recall("--source", team)
    assert "Okapi in UTC." in told and "zq" not in told
    _, *suggested = shlex.split(told.split("`")[-2].replace("QUESTION", "okapi"))
    found = bo.run(*suggested, cwd=bo.shop).stdout
    assert "zq" not in found
    assert "  shop/by--ann/tz.md\n" in found and "  shop/by--bo/tz.md\n" in found

    bo.run("mark", "shop/by--ann/tz.md", "wrong", "--source", team, cwd=bo.shop)
    assert len(list(bo.clone.glob("reviews/*/verdicts/*.json"))) == 1
    assert "UTC" not in bo.recall("--source", team)
    write(bo.clone, {"hook.py": "raise SystemExit(7)"})
    config.write_text(config.read_text() + "hooks: [hook.py]\n")
    bo.run("build", team, cwd=bo.shop)
    built = everything_in(bo.shop / "site")
    assert b"marked wrong" in built and b"zqhidden" not in built
    clone = bo.run("recall", "--source", bo.clone, cwd=bo.shop, status=2)
    assert "No source is a team folder" in clone.stderr


def test_bad_files_are_named(person):
    ann, bo, cy = map(person, ("Ann", "Bo", "Cy"))
    ann.learn({"a.md": rule("Stays."), "b.md": "Breaks."})
    cy.learn({"c.md": "Breaks."})
    cy.run("mark", "a", "ok")
    next(cy.clone.glob("team/cy/*/manifest.json")).write_text("{")
    next(cy.clone.glob("reviews/*/verdicts/*")).write_text("{")
    token = "ghp_" + "a1B2c3" * 6
    (next(cy.clone.glob("team/ann/*/shop")) / f"{token}.md").write_bytes(b"\0\1\2" * 9)
    done = bo.run("recall", "--source", cy.clone / "team", cwd=bo.shop)
    assert "Stays." in done.stdout and token not in done.stderr
    assert all(word in done.stderr for word in ("manifest.json", "verdicts", "‹masked›.md"))


def test_the_remotes_of_one_repository(person):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"a.md": rule("Squash.")})
    git(bo.shop, "config", "url.https://example.test/acme/.insteadOf", "work:")

    def finds(url):
        git(bo.shop, "remote", "set-url", "origin", url)
        return "Squash." in bo.recall()

    assert finds("ssh://git@ssh.example.test:443/acme/shop.git") and finds("work:shop")
    assert finds("git@example.test-work:acme/shop.git") and finds("git@work-1:acme/shop.git")
    bo.learn({"b.md": rule("Rebase.")})  # under the alias, so as another project
    assert "Squash." in bo.recall() and "Rebase." in ann.recall()
    assert not finds("git@other.test:acme/shop.git") and not finds("git@example.test:bo/shop.git")
    git(bo.shop, "remote", "add", "upstream", REMOTE)
    assert "Squash." in bo.recall()
    git(bo.shop, "remote", "remove", "upstream")
    ann.laptop.project("other", {"c.md": "Elsewhere."}, "https://other.test/acme/shop.git")
    ann.learn({})
    assert not finds("git@work-1:acme/shop.git")


def test_a_conflict_reaches_both_authors_and_warns_the_others(person):
    ann, bo, cy = map(person, ("Ann", "Bo", "Cy"))
    ann.learn({"tabs.md": rule("Indent with tabs.")})
    bo.learn({"spaces.md": rule("Four spaces, always.")})
    both = finding("shop/by--ann/tabs.md", "with tabs", "shop/by--bo/spaces.md", "Four spaces")
    cy.answer("review", findings=[both])
    assert "At “with tabs”, where shop/by--bo/spaces.md says “Four spaces”" in ann.recall()
    for told in (bo.recall(), bo.learn({}).stdout):
        assert "At “Four spaces”, where shop/by--ann/tabs.md says “with tabs”" in told
    assert cy.recall().count("; disputed") == 2
    cy.run("mark", "tabs", "wrong")
    cy.push()
    assert "disputed" not in cy.recall() and "Corrections" not in bo.recall()


def test_the_prompt_mends_what_a_colleague_has_superseded(person):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"lint.md": "Use flake8."})
    bo.learn({"ruff.md": note("Use ruff.", supersedes="lint")})
    assert "Superseded by" in ann.learn({}).stdout
    prompt = ann.run("check", "--format=prompt").stdout
    assert str(ann.memory / "lint.md") in prompt and "Superseded by shop/by--bo/ruff.md" in prompt
    assert bo.run("check", "--format=prompt").stdout == ""


def test_a_correction_goes_once_its_original_has_changed(person):
    ann = person("Ann")
    names = ("kept", "edited", "dated", "gone")
    ann.learn(
        {f"{name}.md": name for name in names} | {"dated.md": note("A.", modified="2026-03-04")}
    )
    for name in names:
        ann.run("mark", name, "wrong")
    assert ann.recall().count("Marked wrong") == 4
    later = (ann.memory / "edited.md").stat().st_mtime + 5
    os.utime(ann.memory / "edited.md", (later, later))
    write(ann.memory, {"dated.md": note("B.", modified="2026-03-05")})
    (ann.memory / "gone.md").unlink()
    told = ann.recall()
    assert told.count("Marked wrong") == 3 and "gone.md" not in told
    assert sorted(re.findall(r"(\w+)\.md \(changed since", told)) == ["dated", "edited"]


def test_two_spellings_on_two_machines_are_one_author(person):
    first, second, bo = map(person, ("Ann", "ANN.", "Bo"))
    first.learn({"squash.md": rule("Squash."), "port.md": "Use 80."})
    second.learn({"squash.md": rule("Squash."), "tag.md": rule("Tag.")})
    assert bo.recall().count("Squash.") == 1
    assert first.recall() == second.recall() == ""
    bo.run("mark", "port", "wrong")
    bo.push()
    assert "port.md (not found on this machine)" in second.recall()
    assert "Marked wrong" in second.learn({}).stdout


def test_collect_deletes_the_records_of_a_project_that_is_gone_and_no_others(person):
    ann, bo = person("Ann"), person("Bo")
    ann.learn({"a.md": "Use zqport 8080."})
    bo.laptop.project("blog", {"b.md": "Stays."}, "https://example.test/acme/blog.git")
    bo.learn({})
    bo.run("mark", "b", "ok")
    bo.push()
    bo.answer("review", findings=[finding("shop/by--ann/a.md", "zqport 8080", rule="closed-work")])
    ann.learn({"a.md": note("Mine.", private="true")})
    assert not any("zq" in path.read_text() for path in ann.clone.glob("reviews/**/*.json"))
    assert len(list(ann.clone.glob("reviews/*/verdicts/*"))) == 1
