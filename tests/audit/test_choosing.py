"""Nothing goes out that its owner did not choose."""

import json
import shutil

import pytest
from support.secrets import Secrets
from support.site import build, commit, configure, git, holding, note, run, write
from support.terminal import answer

from mkdocs_agent_memory.sources.slugs import claude_slug

SUSPECT = Secrets(1).password()
JOBS = "-home-dev-jobs"


class Person:
    """Someone with a home of their own, who works in the team's site."""

    def __init__(self, site, name, patch):
        self.site, self.name, self._patch = site, name, patch
        self.home = site.folder.with_name(f"{site.folder.name}-{name}")

    def __enter__(self):
        self._patch.setenv("HOME", str(self.home))
        return self

    def __exit__(self, *_):
        pass

    def remember(self, text, slug=None, *, checkout=None, remote=None):
        if checkout:
            (folder := self.home / checkout).mkdir(parents=True)
            git(folder, "init"), git(folder, "remote", "add", "origin", remote)
            slug = claude_slug(str(folder))
        return write(self.home / ".claude/projects" / slug / "memory", {"a.md": text})

    def collect(self, *arguments):
        return self.site.run("collect", "team", "--author", self.name, *arguments).stdout


@pytest.fixture
def people(site, monkeypatch):
    configure(write(site.folder, {"team/.gitkeep": ""}), sources=["team"], audit="audit.txt")
    return [Person(site, name, monkeypatch) for name in ("Ann", "Bob")]


def test_an_unanswered_project_is_held_and_the_empty_site_says_so(site):
    site.write({"a.md": "zqjobs"}, JOBS)
    built = build(site.folder, audit="audit.txt")
    assert built.holding("jobs") == []
    assert "Held back 1 project that nobody has chosen: jobs. Run `agent-memory audit`" in built.log
    assert "agent-memory audit" in built.page("memory/").select_one(".am-empty").text
    assert build(site.folder).holding("zqjobs")


@pytest.mark.parametrize(
    "choice",
    [{"include": ["shop"]}, {"opt_in": True}, {"sources": ["projects", "projects/-home-dev-shop"]}],
)
@pytest.mark.parametrize("audit", [None, "audit.txt"])
def test_collect_and_gh_deploy_send_only_what_was_chosen(site, choice, audit):
    site.write({"a.md": note("zqshop", publish="true")}), site.write({"a.md": "zqjobs"}, JOBS)
    git(site.folder, "init", "--bare", "remote.git")
    commit(write(site.folder, {".gitignore": "remote.git"}))
    git(site.folder, "remote", "add", "origin", site.folder / "remote.git")
    git(site.folder, "config", "user.name", "Ann"), git(site.folder, "config", "user.email", "a@b")
    for options in ({}, choice):
        configure(site.folder, audit=audit, **options)
        said = run("mkdocs", "gh-deploy", "--strict", cwd=site.folder).stderr
        collected = site.run("collect", "team", "--author", "Ann").stdout
        for folder in (site.folder / "site", site.folder / "team"):
            assert (bool(holding(folder, "zqshop")), holding(folder, "zqjobs")) == (
                bool(options),
                [],
            )
        if not options:
            assert "chosen: jobs, shop. To choose, list projects under `include`" in said
            assert "`--all-projects`" in collected


def test_what_was_collected_stays_chosen_and_a_new_project_waits(site, people):
    with people[0] as ann:
        ann.remember("zqshop", "-home-dev-shop")
        ann.collect("--all-projects")
        ann.remember("zqnewer", "-home-dev-shop"), ann.remember("zqjobs", JOBS)
        assert "nobody has chosen: jobs" in ann.collect()
    with people[1]:  # as in CI
        assert site.texts() == "zqnewer"
        assert site.pending(projects=True) == []


@pytest.mark.parametrize("slug", ["-home-{}", "-home-{}-code-api", "-workspace"])
def test_one_persons_yes_does_not_publish_a_colleagues_folder(site, people, slug):
    for person in people:
        with person:
            person.remember(f"zq{person.name}", slug.format(person.name))
            person.collect()
            assert holding(site.folder / "team", f"zq{person.name}") == []
            assert len(site.pending(projects=True)) == 1
            site.approve_projects()
            person.collect()
            assert holding(site.folder / "team", f"zq{person.name}")


def test_a_version_1_yes_holds_for_its_own_path_alone(site, people):
    site.file.write_text("version 1\npublish project 3125523ec6e9 ce025635c2f2  # shop\n")
    for person, slug in zip(people, ("-home-dev-shop", "-home-bob-shop"), strict=True):
        with person:
            person.remember(f"zq{person.name}", slug), person.collect()
    assert site.texts() == "zqAnn"


def test_one_persons_no_keeps_only_their_own_copy_at_home(site, people):
    for person in people:
        with person:
            person.remember(f"zq{person.name}", checkout="shop", remote="git@git.test:a/shop.git")
            site.approve_projects(), person.collect()
    site.run("audit", "--revoke", "shop")
    assert site.texts() == "zqAnn"
    people[1].collect("--all-projects")
    with people[0] as ann:
        ann.collect()
        assert (site.texts(), holding(site.folder / "team", "zqBob")) == ("zqAnn", [])


def test_an_answer_about_the_sites_own_sources_holds_in_ci(site, monkeypatch, tmp_path_factory):
    site.write({"a.md": "zqshop"}), site.write({"a.md": "zqjobs"}, JOBS)
    answer("ny", site.folder)
    elsewhere = tmp_path_factory.mktemp("ci")
    monkeypatch.setenv("HOME", str(elsewhere))
    monkeypatch.chdir(shutil.copytree(site.folder, elsewhere / "work"))
    assert (site.texts(), site.pending(projects=True)) == ("zqshop", [])


def test_no_part_of_the_file_publishes_a_refused_project(site):
    site.write({"a.md": "zqshop"}), site.write({"a.md": "zqjobs"}, JOBS)
    answer("ny", site.folder)
    whole = site.file.read_text()
    for size in [0, *range(whole.index("version"), len(whole), 3)]:
        site.file.write_text(whole[:size])
        assert "zqjobs" not in site.run("export", "--format", "notes", status=None).stdout


@pytest.mark.parametrize(
    ("what", "word"),
    [("shop", "zqshop"), ("Ann@one.test", "ann@"), (SUSPECT, SUSPECT), ("10.0.0.0/8", "10.1.2.3")],
)
def test_a_revoked_approval_stays_so_through_a_merge(site, what, word):
    site.write({"a.md": f"zqshop has {SUSPECT} today.\nAsk ann@one.test on 10.1.2.3."})
    answer("yyyr", site.folder)
    before = site.file.read_text()
    assert word in site.published()
    site.run("audit", "--revoke", what, status=None)
    site.file.write_text(site.file.read_text() + before)  # the worst that keeping both sides does
    site.write({"a.md": f"zqshop: once {SUSPECT}, now ann@one.test and 10.1.2.3."})
    assert word not in site.published()


def test_a_revoked_value_can_be_approved_again(site):
    site.write({"a.md": "Ask ann@one.test."})
    (item,) = site.pending()
    site.approve(item, *site.pending(projects=True))
    site.run("audit", "--revoke", item["id"])
    assert "ann@" not in site.published() and site.pending() == []
    site.approve(item)
    assert "ann@" in site.published()
    assert SUSPECT not in site.run("audit", "--revoke", SUSPECT, status=2).output


def test_a_no_outlasts_its_line_against_a_colleagues_yes(site):
    site.write({"a.md": "The boss is boss@acme.test."})
    answer("yn", site.folder)
    site.file.write_text(site.file.read_text() + "approve domain acme.test\n")
    site.write({"a.md": "Reworded: boss@acme.test, and ann@acme.test."})
    assert site.texts() == "Reworded: ‹masked›, and ann@acme.test."


def test_an_answer_is_saved_without_a_state_folder(site, home, monkeypatch):
    write(home / ".claude/projects/-home-dev-shop/memory", {"a.md": "zqshop"})
    configure(site.folder, sources=None, audit="audit.txt")
    monkeypatch.setenv("XDG_STATE_HOME", str(site.file / "no-folder"))
    site.approve_projects()
    assert site.texts() == "zqshop"
    monkeypatch.delenv("XDG_STATE_HOME")
    site.run("collect", "../team", "--author", "Ann")
    assert site.texts() == "zqshop"


@pytest.fixture(params=[".claude/worktrees/fix", "../acme-fix"])
def worktree(request, site, home):
    """A checkout with a worktree, which both have memory."""
    checkout = write(home / "code/acme", {"README.md": "Acme"})
    commit(checkout)
    git(checkout, "worktree", "add", request.param)
    folder = (checkout / request.param).resolve()
    for path, text in ((checkout, "zqmain"), (folder, "zqworktree"), (home / "blog", "zqblog")):
        write(home / ".claude/projects" / claude_slug(str(path)) / "memory", {"a.md": text})
    return folder


@pytest.mark.parametrize("state", ["there", "deleted", "removed"])
def test_exclude_reaches_a_worktree(site, worktree, home, state):
    configure(site.folder, sources=None, exclude=["acme"])
    if state == "deleted":
        shutil.rmtree(worktree)
    elif state == "removed":
        site.published()
        git(home / "code/acme", "worktree", "remove", worktree)
    assert site.texts() == "zqblog"


def test_exclude_reaches_a_worktree_by_its_slug_alone(site):
    site.write({"a.md": "zqworktree"}, "-home-dev-code-acme--claude-worktrees-fix-login")
    (
        site.write({"a.md": "zqother"}, "-home-dev--cursor-worktrees-acme-x1"),
        site.write({"a.md": "A"}),
    )
    configure(site.folder, exclude=["acme"])
    assert site.texts() == "A"


@pytest.mark.parametrize(("keys", "out"), [("yn", {"zqmain", "zqworktree"}), ("ny", {"zqblog"})])
def test_a_worktree_follows_the_answer_about_its_checkout(site, worktree, keys, out):
    configure(site.folder, sources=None, audit="audit.txt")
    answer(keys, site.folder)
    assert set(site.texts().split()) == out


def test_a_worktree_is_collected_with_its_checkout(site, worktree):
    configure(site.folder, sources=None)
    done = site.run("collect", "team", "--author", "A", "--project", "acme", "--format", "json")
    assert len(json.loads(done.stdout)["added"]) == 2


def test_exclude_remembers_a_remotes_name(site, people):
    configure(site.folder, sources=None, exclude=["client"])
    with people[0] as ann:
        ann.remember("zqclient", checkout="work", remote="git@git.test:a/client.git")
        assert site.texts() == ""
        shutil.rmtree(ann.home / "work")
        assert site.texts() == ""


@pytest.mark.parametrize("change", ["state lost", "checkout moved"])
def test_a_no_outlasts_a_broad_choice(site, people, change):
    configure(site.folder, sources=None, audit="audit.txt", include=["*.md"])
    with people[0] as ann:
        memory = ann.remember("zqclient", checkout="client", remote="git@git.test:a/client.git")
        site.run("audit", "--revoke", "client")
        if change == "state lost":
            shutil.rmtree(ann.home / ".local")
        else:
            moved = (ann.home / "client").rename(ann.home / "other")
            memory.parent.rename(memory.parent.with_name(claude_slug(str(moved))))
        assert site.texts() == ""


def test_a_removed_worktree_still_follows_a_no(site, worktree, home):
    configure(site.folder, sources=None, audit="audit.txt", include=["*.md"])
    site.run("audit", "--revoke", "acme")
    git(home / "code/acme", "worktree", "remove", worktree)
    assert site.texts() == "zqblog"
