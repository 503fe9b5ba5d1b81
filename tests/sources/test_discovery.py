import json

import pytest
from support.site import SHOP, command, commit, git, note, write, write_memory
from support.views import by_file, view_of

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Pin, Settings, Source
from mkdocs_agent_memory.sources.git import plain_remote
from mkdocs_agent_memory.sources.slugs import claude_slug, without_home


def keys(view):
    return {memory.key for memory in view.memories()}


def names(view):
    return {project.id: project.name for project in view.projects.values()}


def test_default_homes(home):
    write_memory(home / ".claude", {"a.md": note()})
    write_memory(home / ".config/apr", {"b.md": note()}, "-home-dev-my.blog")
    write(home / ".claude/agent-memory/reviewer", {"c.md": note()})
    assert keys(view_of()) == {"shop/a", "my-blog/b", "subagents/agent--reviewer/c"}


def test_environment_replaces_the_default_homes(home, tmp_path, monkeypatch):
    write_memory(home / ".claude", {"no.md": note()})
    write_memory(home / ".config/apr", {"no.md": note()}, "-home-dev-blog")
    write_memory(tmp_path / "c", {"a.md": note()})
    write_memory(tmp_path / "a", {"b.md": note()}, "-home-dev-blog")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "c"))
    monkeypatch.setenv("APR_CONFIG", str(tmp_path / "a"))
    assert keys(view_of()) == {"shop/a", "blog/b"}


def test_only_the_users_setting_moves_memory(home, tmp_path):
    write(home, {"moved/a.md": note(), "other/b.md": note()})
    write(home / ".claude", {"settings.json": json.dumps({"autoMemoryDirectory": "~/moved"})})
    settings = json.dumps({"autoMemoryDirectory": "~/other"})
    write(tmp_path, {".claude/settings.json": settings, ".claude/memory/c.md": note()})
    assert set(by_file(view_of())) == {"a.md"}
    assert set(by_file(view_of(tmp_path))) == {"c.md"}


def test_a_folder_reached_twice_shows_once(home):
    memory = write_memory(home / ".claude", {"a.md": note()})
    (home / ".config/apr").mkdir(parents=True)
    (home / ".config/apr/projects").symlink_to(home / ".claude/projects")
    (home / ".claude/projects/-home-dev-alias").symlink_to(memory.parent)
    assert keys(view_of()) == {"shop/a"}


@pytest.mark.parametrize("inside", ["", "projects", f"projects/{SHOP}", f"projects/{SHOP}/memory"])
def test_the_layout_is_detected(tmp_path, inside):
    memory = write_memory(tmp_path, {"a.md": note(), "team/b.md": note()})
    write(memory, {"logs/c.md": note(), "sessions/d.md": note(), "team/logs/e.md": note()})
    write(memory.parent, {"1234/session-memory/summary.md": note(), "plan.md": note()})
    assert keys(view_of(tmp_path / inside)) == {"shop/a", "shop/team/b"}


def test_a_repository_gives_its_memory_and_nothing_else(tmp_path):
    files = ["README.md", "src/memory/x.md", ".claude/memory/a.md", ".claude/agent-memory/qa/b.md"]
    files += [".claude/agent-memory-local/qa/c.md"]
    repository = write(tmp_path / "shop", dict.fromkeys(files, note()))
    assert keys(view_of(repository)) == {"shop/a", "shop/agent--qa/b"}
    assert "shop/local--qa/c" in keys(view_of(repository, published=False))
    assert keys(view_of(repository / ".claude/agent-memory-local")) == set()
    assert keys(view_of(repository / ".claude/agent-memory-local/qa")) == set()


@pytest.mark.parametrize("sign", [".git/HEAD", ".claude/settings.json", "CLAUDE.md"])
def test_a_folder_called_memory_does_not_make_a_repository_a_projects_root(tmp_path, sign):
    write(tmp_path, dict.fromkeys([sign, "src/memory/README.md", "site/memory/a.md"], note()))
    assert keys(view_of(tmp_path)) == set()


def test_a_projects_root_may_be_a_git_repository_with_plain_names(tmp_path):
    files = ["README.md", "shop/memory/MEMORY.md", "shop/memory/a.md"]
    commit(write(tmp_path, dict.fromkeys(files, note())))
    assert keys(view_of(tmp_path)) == {"shop/a"}
    write(tmp_path, {"CLAUDE.md": note()})
    assert "shop/memory is not read" in command("list", ".", cwd=tmp_path).stderr


def test_a_memory_folder_may_hold_a_folder_called_memory(tmp_path):
    write(tmp_path / "notes", dict.fromkeys(["a.md", "team/memory/b.md"], note()))
    assert keys(view_of(tmp_path / "notes")) == {"notes/a", "notes/team/memory/b"}


def test_a_repository_without_memory_publishes_no_readme(tmp_path):
    commit(write(tmp_path, {"README.md": note(), "docs/a.md": note()}))
    assert keys(view_of(tmp_path)) == set()


@pytest.mark.parametrize(
    ("slug", "short"),
    [
        ("-home-dev-code-shop", "code-shop"),
        ("-Users-dev-shop", "shop"),
        ("C--Users-dev-shop", "shop"),
        ("-mnt-c-Users-dev-shop", "shop"),
        ("-var-home-dev-shop", "shop"),
        ("-root-shop", "shop"),
        ("-home-jane-doe-src-shop", "src-shop"),
        ("-home-dev-src-shop-code-review", "src-shop-code-review"),
        ("-home-dev", "home"),
        ("-home-dev---", ""),
        ("-Users-dev-Library-CloudStorage-GoogleDrive-dev-example-com-My-Drive-shop", "shop"),
        ("-srv-shop", "srv-shop"),
        ("E--Lab", "E--Lab"),
        ("notes", "notes"),
    ],
)
def test_the_home_prefix_is_dropped(slug, short):
    assert without_home(slug) == short


@pytest.mark.parametrize("own", ["/home/jane.doe", "/data/jane"])
def test_this_users_whole_name_is_dropped(monkeypatch, own):
    monkeypatch.setenv("HOME", own)
    assert without_home(claude_slug(f"{own}/shop")) == "shop"


def test_the_disk_gives_the_name_but_never_the_url(tmp_path):
    real = tmp_path / "home/dev/code/my_app.v2"
    write_memory(tmp_path, {"a.md": note()}, claude_slug(str(real)))
    assert names(view_of(tmp_path / "projects")) == {"code-my-app-v2": "my-app-v2"}
    real.mkdir(parents=True)
    assert names(view_of(tmp_path / "projects")) == {"code-my-app-v2": "my_app.v2"}
    real.with_name("my-app-v2").mkdir()
    assert names(view_of(tmp_path / "projects")) == {"code-my-app-v2": "my-app-v2"}


@pytest.mark.parametrize(("cwd", "name"), [("/home/dev/v_设计", "v_设计"), ("/tmp/other", "v")])
def test_a_transcript_is_trusted_only_if_it_encodes_to_the_slug(tmp_path, cwd, name):
    memory = write_memory(tmp_path, {"a.md": note()}, "-home-dev-v---")
    write(memory.parent, {"1.jsonl": '{"type":"summary"}\n' + json.dumps({"cwd": cwd})})
    assert list(names(view_of(tmp_path / "projects")).values()) == [name]


def test_clashing_projects_get_a_suffix_until_pinned(tmp_path):
    for user in ("ann", "bob"):
        write_memory(tmp_path, {"a.md": note()}, f"-home-{user}-shop")
    ids = set(names(view_of(tmp_path / "projects")))
    assert len(ids) == 2
    assert all(id_.startswith("shop-") and "ann" not in id_ for id_ in ids)
    pins = {"-home-ann-shop": Pin("The Store", "store")}
    assert names(view_of(tmp_path / "projects", pins=pins)) == {
        "shop": "shop",
        "store": "The Store",
    }


def test_dates_come_from_frontmatter_then_git_then_the_file(tmp_path):
    files = {"stated.md": note(modified="2026-01-02"), "old.md": note(), "edited.md": note()}
    memory = write_memory(tmp_path / "origin", files)
    commit(tmp_path / "origin", date="2026-02-03T00:00:00Z")
    write(memory, {"newer.md": note()})
    commit(tmp_path / "origin", date="2026-04-05T00:00:00Z")
    git(tmp_path, "clone", "origin", "fresh")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "origin").as_uri(), "shallow")
    write_memory(tmp_path / "fresh", {"edited.md": note("Changed.")})

    def dates(clone):
        found = by_file(view_of(tmp_path / clone / "projects"))
        return {file: (str(m.modified.date()), m.date_source) for file, m in found.items()}

    fresh, shallow = dates("fresh"), dates("shallow")
    assert fresh["stated.md"] == shallow["stated.md"] == ("2026-01-02", "frontmatter")
    assert fresh["old.md"] == ("2026-02-03", "git")
    assert fresh["newer.md"] == ("2026-04-05", "git")
    assert fresh["edited.md"][1] == "file"
    assert shallow["old.md"] == ("2026-04-05", "shallow")


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:acme/shop.git",
        "https://example.com/acme/shop",
        "https://user:" + "p@ss" + "@Example.com/acme/shop.git/",
        "ssh://git@example.com:2222/acme/shop.git",
        "https://example.com/acme/shop.git?key=1",
    ],
)
def test_a_remote_is_the_same_however_it_is_written(url):
    assert plain_remote(url) == "example.com/acme/shop"


@pytest.mark.parametrize("url", ["/srv/shop.git", "../shop", "file:///srv/shop", "C:\\shop", ""])
def test_a_local_remote_is_none(url):
    assert plain_remote(url) is None


def test_a_repositorys_memory_folder_may_not_lead_out_of_it(tmp_path):
    repository = write(tmp_path / "shop", {".git/HEAD": "", ".claude/settings.json": "{}"})
    (repository / ".claude/memory").symlink_to(write(tmp_path / "elsewhere", {"a.md": note()}))
    built = pipeline.run(Settings((Source(repository),)), published=True, stages=())
    assert not built.view.files
    assert [left.reason for left in built.report.skipped] == ["it is a link out of its source"]


def test_a_repository_may_keep_its_memory_in_a_plain_folder(tmp_path):
    files = {"memory/MEMORY.md": "- [A](a.md)", "memory/a.md": note(), "README.md": "Text."}
    assert set(by_file(view_of(write(tmp_path, {".git/HEAD": "", **files})))) == {
        "MEMORY.md",
        "a.md",
    }
