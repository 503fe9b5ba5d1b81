"""What is news, and under which name."""

import os
import shutil
import time

import pytest
from support.site import build, command, commit, git, note, write, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.history import snapshot

FIRST, SECOND = "2026-03-01T10:00:00Z", "2026-03-02T10:00:00Z"
LONG = "\n".join(f"Line {number} says something that stays." for number in range(12))
STOCK = (
    "\n**Why:** The user asked for this in an earlier session, and corrected it twice."
    "\n**How to apply:** Follow this in every change to the repository, without asking again."
)


def token(letters):
    return "ghp_" + f"{letters}3dE5gH7jK9" * 3


def latest(history):
    return {(c.kind, c.memory.file) for c in history.changes if c.when.day == 2}


@pytest.fixture(params=["git", "snapshots"])
def record(request, tmp_path):
    if request.param == "git":
        return lambda: commit(tmp_path, date=FIRST)
    return lambda: snapshot(pipeline.read(Settings(sources=(Source(tmp_path / "projects"),))))


@pytest.mark.parametrize(
    ("index", "is_news"),
    [
        ("- [Money](money.md) — NEVER use floats\n- [Old](moved.md) — stays\n- [[new]]\n", False),
        ("- [Money](money.md) — floats are fine\n- [Old](moved.md) — stays\n- [[new]]\n", True),
        ("- [Money](money.md) — NEVER use floats\n- [Old](moved.md) — goes\n- [[new]]\n", True),
        ("- [Old](moved.md) — stays\n- [[new]]\n", True),
        ("- [Money](money.md) — NEVER use floats\n- [Old](moved.md) — stays\n- [[other]]\n", True),
    ],
    ids=["follows", "reworded", "reworded with a rename", "entry lost", "entry of another"],
)
def test_an_index_line_is_news_whatever_else_the_commit_does(tmp_path, history, index, is_news):
    before = "- [Money](money.md) — NEVER use floats\n- [Old](old.md) — stays\n- [Gone](gone.md)\n"
    files = {"MEMORY.md": before, "money.md": "M", "old.md": LONG, "gone.md": "G"}
    memory = write_memory(tmp_path, files)
    commit(tmp_path, date=FIRST)
    write(memory, {"MEMORY.md": index, "new.md": "N"})
    (memory / "old.md").rename(memory / "moved.md")
    (memory / "gone.md").unlink()
    commit(tmp_path, date=SECOND)
    assert (("changed", "MEMORY.md") in latest(history())) == is_news


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Always sign the commits.", {("deleted", "a.md"), ("added", "b.md")}),
        ("Always use the tabs, please.", {("renamed", "b.md")}),
    ],
)
def test_stock_lines_make_no_rename(tmp_path, history, text, expected):
    memory = write_memory(
        tmp_path, {"a.md": note("Always use tabs here." + STOCK, type="feedback")}
    )
    commit(tmp_path, date=FIRST)
    (memory / "a.md").unlink()
    write(memory, {"b.md": note(text + STOCK, type="feedback")})
    commit(tmp_path, date=SECOND)
    assert "\nR0" in git(tmp_path, "show", "--name-status")
    assert latest(history()) == expected


def test_unlisted_changes_use_up_no_limit_and_a_cut_is_named(tmp_path, history):
    index = "- [Money](money.md) — floats are fine\n"
    memory = write_memory(tmp_path, {"MEMORY.md": index.replace("are", "aren't"), "money.md": "M"})
    write(memory, {"spaced.md": "Say no."})
    commit(tmp_path)
    for number in range(23):
        files = {"money.md": f"M {number}", "spaced.md": f"Say {' ' * number}yes."}
        write(memory, {"MEMORY.md": index, **files, f"n{number - 1}.md": f"N {number}"})
        commit(tmp_path)
        index += f"- [N](n{number}.md)\n"
    local, published = history(), history(published=True, publish_diffs=True)
    (reworded,) = [change for change in local.changes if change.memory.is_index]
    assert "aren't" in reworded.texts[0]
    for found in (local, published):
        assert [change.kind for change in found.by_key["shop/spaced"]] == ["changed", "added"]
        assert len(found.by_key["shop/money"]) == 20
        assert found.notices == ("Older changes of `shop/money.md` are not listed.",)
    assert history(published=True).cut == {"shop/money", "shop/spaced"}


def test_a_replaced_token_is_a_change_and_leaves_no_trace(tmp_path):
    def published(folder, first, second):
        for letters, date in ((first, FIRST), (second, SECOND)):
            write_memory(folder, {"a.md": f"Deploy with {token(letters)} only."})
            commit(folder, date=date)
        site = build(folder, history={"publish_diffs": True})
        assert "A masked value changed" in site.page("memory/changes/").text
        return {p.name: p.read_bytes() for p in site.mount.rglob("*") if p.is_file()}

    assert published(tmp_path / "1", "aB", "cD") == published(tmp_path / "2", "eF", "gH")
    listed = command("changes", "--since", "2026-03-02", cwd=tmp_path / "1").stdout
    assert "a masked value changed" in listed


def test_an_old_version_does_not_repeat_its_own_secret(tmp_path, history):
    secret = "Xk9" + "mQ2vL77"
    write_memory(tmp_path, {"a.md": note(f"password: {secret}", description=f"Try {secret} first")})
    commit(tmp_path, date=FIRST)
    write_memory(tmp_path, {"a.md": note("Ask for it.")})
    changes = history(published=True, publish_diffs=True).changes
    texts = repr([change.wordings for change in changes])
    assert "Try ‹masked› first" in texts
    assert secret not in texts


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_new_projects_first_memory_is_added(tmp_path, history, record, is_recorded):
    write_memory(tmp_path, {"a.md": "A"})
    record()
    first = write_memory(tmp_path, {"first.md": "The first."}, "-home-dev-new") / "first.md"
    os.utime(first, (time.time() + 1,) * 2)
    old = write_memory(tmp_path, {"old.md": "From another machine."}, "-home-dev-old") / "old.md"
    os.utime(old, (86_400, 86_400))
    if is_recorded:
        snapshot(pipeline.read(Settings(sources=(Source(tmp_path / "projects"),))))
    found = history().by_key
    assert [(c.kind, c.texts) for c in found["new/first"]] == [("added", ("", "The first."))]
    assert [change.basis for change in found["old/old"]] == ["date"]


def test_the_very_first_memory_under_serve_is_added(tmp_path):
    def rebuild():
        cache.start_build()
        return pipeline.run(settings, published=False, cache=cache, snapshot=True).history.changes

    memory = write_memory(tmp_path, {})
    memory.mkdir(parents=True)
    cache, settings = Cache(), Settings(sources=(Source(tmp_path / "projects"),))
    assert rebuild() == ()
    os.utime(write(memory, {"a.md": "The first."}) / "a.md", (time.time() + 0.1,) * 2)
    assert [(c.kind, c.texts) for c in rebuild()] == [("added", ("", "The first."))]


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_projects_last_memory_is_deleted(tmp_path, history, record, is_recorded):
    write_memory(tmp_path, {"a.md": "A"})
    memory = write_memory(tmp_path, {"last.md": "# The last one\n\nBye."}, "-home-dev-blog")
    record()
    (memory / "last.md").unlink()
    if (tmp_path / ".git").exists():
        shutil.rmtree(memory.parent)  # as git does
    if is_recorded:
        record()
    found = history()
    (change,) = [change for change in found.changes if change.kind == "deleted"]
    assert (change.memory.title, change.texts[0][-4:]) == ("The last one", "Bye.")
    assert found.project_names[change.memory.folder.project] == "blog"
    published = history(published=True, publish_diffs=True)
    assert {change.memory.file for change in published.changes} == {"a.md"}


def test_the_command_goes_by_the_users_day(tmp_path, monkeypatch):
    write_memory(tmp_path, {"a.md": "A"})
    commit(tmp_path, date="2026-03-04T19:30:00-08:00")
    monkeypatch.setenv("TZ", "PST8")
    listed = command("changes", "projects", "--since", "2026-01-01", cwd=tmp_path).stdout
    assert listed.startswith("2026-03-04\n")


def test_old_urls_lead_on_unless_they_tell_of_something_withheld(tmp_path):
    def text(word):
        return "\n".join(f"{word} {number} {word} holds {word}." for number in range(12))

    names = {"plain": "kept", "zqexcluded": "two", "zqonce": "three", "zqacme-deal": "deal"}
    names |= {"zqreused": "five", "taken": "six", "zqwas": "zqhidden"}
    memory = write_memory(tmp_path, {f"{old}.md": text(new[-4:]) for old, new in names.items()})
    write(memory, {"zqonce.md": note(text("hree"), private="true")})
    commit(tmp_path, date=FIRST)
    for old, new in names.items():
        (memory / f"{old}.md").rename(memory / f"{new}.md")
    commit(tmp_path, date=SECOND)
    (memory / "kept.md").rename(memory / "last.md")
    files = {
        "three.md": text("hree"),
        "deal.md": text("deal") + "\n\n<!-- private -->With Zqacme.<!-- /private -->",
        "zqreused.md": note("Other.", private="true"),
        "taken.md": "A new one.",
        "zqhidden.md": note(text("dden"), private="true"),
    }
    write(memory, files)
    commit(tmp_path, date="2026-03-03T10:00:00Z")
    for directories in (True, False):
        site = build(tmp_path, config={"use_directory_urls": directories}, exclude=["*/zqexcl*"])
        for old in ("plain", "kept"):
            page = site.page(f"memory/projects/shop/{old}{'/' if directories else '.html'}")
            url = page.select_one("[http-equiv=refresh]")["content"].partition("url=")[2]
            assert url.lstrip("./") == site.entry("last.md")["url"]
        assert "A new one." in site.memory("taken.md").text
        assert [
            w for w in ("zqexcl", "zqonce", "zqacme", "zqreus", "zqwas") if site.holding(w)
        ] == []
        assert site.dead_links() == []
