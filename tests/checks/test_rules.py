"""Every rule fires where it should, and stays quiet where it should."""

import os
import random
import shutil
from datetime import UTC, datetime

import pytest
from support.checks import findings, places
from support.site import ROOT, commit, git, note, write, write_memory

from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.settings import Checking, Source
from mkdocs_agent_memory.sources.slugs import claude_slug

TOKEN = "ghp_" + "".join(random.Random(1).choices("abcdefghijkLMNOPQRS0123456789", k=36))
CACHE = (
    "Product pages are cached in Redis for 600 seconds.\n"
    "A price change purges every locale of the product at once.\n"
    "Stock counts are left out of the cached page and are fetched separately."
)
CHINESE = "部署前先备份数据库，然后在预发布环境运行迁移脚本，确认结果以后再通知值班的同事。"
FILLER = "words\n" * 199


def pair(old, new, text=CACHE):
    assert old in text
    return {"a.md": text, "b.md": text.replace(old, new)}


def listing(name, others):
    entries = "".join(f"- [{other.upper()}]({other}.md)\n" for other in others)
    return {f"{other}.md": "Text." for other in others} | {f"{name}.md": entries}


def merge(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> main\n"


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(datetime(2026, 7, 1, tzinfo=UTC).timestamp())))


FIRES = [
    (
        "index-truncated",
        {"MEMORY.md": FILLER + "a\n- [A](a.md)\n", "a.md": "A"},
        "MEMORY.md:201",
        "1 entry",
    ),
    (
        "index-truncated",
        {"MEMORY.md": note("😀" * 12_000 + "\n" + "x" * 1_000, a="b")},
        "MEMORY.md:6",
        "line 6",
    ),
    (
        "index-dangling",
        {"MEMORY.md": "# I\n- [D](deploy-step.md)", "deploy-steps.md": "D"},
        "MEMORY.md:2",
        "mean `deploy-steps.md`",
    ),
    ("index-dangling", {"MEMORY.md": "- [[gone]]"}, "MEMORY.md:1", "`gone`"),
    (
        "index-dangling",
        {"MEMORY.md": "- `a.md` x\n- `gone.md` y", "a.md": "A"},
        "MEMORY.md:2",
        "`gone.md`",
    ),
    ("index-dangling", {"MEMORY.md": "[A][a]\n\n[a]: gone.md"}, "MEMORY.md:1", "`gone.md`"),
    ("unindexed", {"MEMORY.md": "- [A](a.md)", "a.md": "A", "b.md": "B"}, "b.md:1", "index"),
    ("unindexed", {"MEMORY.md": "Empty.", **listing("ops", "abc")}, "ops.md:1", "to 3 memories"),
    (
        "unindexed",
        {"MEMORY.md": "Empty.", **listing("top", ["ops", *"de"]), **listing("ops", "abc")},
        "top.md:1",
        "to 6 memories",
    ),
    (
        "unindexed",
        {"MEMORY.md": "Empty.", **listing("ops", "ab"), **listing("a", ["ops", *"cd"])}
        | {"ops.md": "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n"},
        "a.md:1",
        "to 4 memories",
    ),
    ("missing-successor", {"a.md": note(superseded_by="nowhere.md")}, "a.md:1", "`nowhere.md`"),
    (
        "missing-successor",
        {"a.md": note(superseded_by="'[[deploy-step]]'"), "deploy-steps.md": "D"},
        "a.md:1",
        "mean `deploy-steps.md`",
    ),
    ("unwritten-link", {"a.md": note("\n[[later]]", name="a")}, "a.md:6", "`later`"),
    (
        "unwritten-link",
        {"a.md": note(name="a", description='"See [[later]]"')},
        "a.md:3",
        "`later`",
    ),
    (
        "ambiguous-link",
        {"a.md": "[[x]]", "one/x.md": "1", "two/x.md": "2"},
        "a.md:1",
        "`one/x.md` or `two/x.md`",
    ),
    ("frontmatter", {"a.md": "---\nname: a\ndescription: b\n\nText."}, "a.md:1", "never closed"),
    ("frontmatter", {"a.md": note(name="a", description="Undone in #41")}, "a.md:3", "cuts"),
    ("frontmatter", {"a.md": note(name="a", description='""')}, "a.md:3", "empty"),
    ("frontmatter", {"a.md": note(name="a", description="Run it and…")}, "a.md:3", "cut off"),
    ("frontmatter", {"a.md": note(name="a", description="Issue")}, "a.md:3", "at a `#`"),
    ("frontmatter", {"a.md": note(description="Batch 2 — PR")}, "a.md:2", "at a `#`"),
    ("frontmatter", {"a.md": note(description="Refunds (see")}, "a.md:2", "at a `#`"),
    ("frontmatter", {"a.md": note("Undone by #4.", description="Undone by")}, "a.md:2", "at a `#`"),
    ("frontmatter", {"a.md": note(name="a", type="project")}, "a.md:1", "no description"),
    ("frontmatter", {"a.md": note(private="maybe")}, "a.md:1", "neither true nor false"),
    ("missing-heading", {"a.md": "## One", "b.md": "B\n[[a#Two]]"}, "b.md:2", "no heading `Two`"),
    ("missing-heading", {"a.md": "A ^one", "b.md": "[[a#^two]]"}, "b.md:1", "no block"),
    ("encoding", {"a.md": "Развёртывание только по вторникам.".encode("cp1251")}, "a.md:1", "1251"),
    ("unresolved-merge", {"a.md": "A\n\n" + merge("20", "50")}, "a.md:3", "Line 3"),
    ("unresolved-merge", {"MEMORY.md": merge("- One", "- Two")}, "MEMORY.md:1", "Line 1"),
    ("unresolved-merge", {"a.md": f"---\n{merge('a: 1', 'a: 2')}---\nA"}, "a.md:2", "Line 2"),
    ("skipped", {"a.md": "A", "b.md": b"\0\1\2\3" * 9}, "b.md:1", "binary"),
    ("duplicate", pair("", ""), "b.md:1", "The same text as `a.md`"),
    ("duplicate", pair("at once", "together"), "b.md:1", "Nearly"),
    ("duplicate", pair("separately.", "separately. Never skip it."), "b.md:1", "Nearly"),
    ("duplicate", pair("do not", "don't", CACHE + " We do not cache carts."), "b.md:1", "Nearly"),
    ("duplicate", pair("1. ", "2. ", "1. " + CACHE), "b.md:1", "text as"),
    ("duplicate", pair("同事", "同学", CHINESE), "b.md:1", "Nearly"),
    ("conflict", pair("600", "300"), "b.md:1", "Says `300` where `a.md` says `600`"),
    ("conflict", pair("are left", "are not left"), "b.md:3", "Says `not` where `a.md` does not"),
    ("conflict", pair("never ", "", CACHE + " We never log it."), "b.md:3", "Lacks the `never`"),
    ("conflict", pair("3.11", "3.12", "Use Python 3.11 for every build."), "b.md:1", "`3.12`"),
    ("conflict", pair("Always", "Never", "Always deploy on a Friday."), "b.md:1", "`Never`"),
    ("conflict", pair("先备份", "不备份", CHINESE), "b.md:1", "`不`"),
    ("old", {"a.md": note(type="project", modified="2026-01-01")}, "a.md:1", "2026-01-01"),
    ("secret", {"a.md": note(f"One.\nUse {TOKEN}", name="a")}, "a.md:6", "GitHub"),
    ("secret", {"a.md": note(name="a", description=f"Use {TOKEN}")}, "a.md:3", "frontmatter"),
]

QUIET = [
    ("index-truncated", {"MEMORY.md": note(FILLER + "<!-- a\nb -->\nlast", name="index")}),
    ("index-dangling", {"MEMORY.md": "- [A](a.md) [b](src/b.py) `c.md`\n\n[d]: d.md", "a.md": "A"}),
    ("index-dangling", {"MEMORY.md": "- `a.md` x\n- `README.md` y", "a.md": "A"}),
    ("index-dangling", {"MEMORY.md": "- [Empty](empty.md)", "empty.md": ""}),
    ("unindexed", {"MEMORY.md": "| `a.md` | [[b]] |", "a.md": "A", "b.md": "B"}),
    ("unindexed", {"a.md": "A"}),
    ("missing-successor", {"a.md": note(superseded_by="b, the new one"), "b.md": "B"}),
    ("missing-successor", {"a.md": note(superseded_by="b.md"), "b.md": b"\0\1\2\3" * 9}),
    ("missing-successor", {"a.md": note(superseded_by="https://example.com/new")}),
    ("unindexed", {"MEMORY.md": "Older plans: `s1-*`…`s12-*`.", "s7-cart.md": "A"}),
    ("unindexed", {"MEMORY.md": "- [A](a.md)", "a.md": "A", "README.md": "About this folder."}),
    ("frontmatter", {"a.md": note(description="Ann files her wishes via GitHub issues")}),
    (
        "unwritten-link",
        {"MEMORY.md": "[[x]]", "a.md": "[[B]] `[[c]]` ![[d.png]]\n\n[e]: e.md", "b.md": "B"},
    ),
    ("ambiguous-link", {"a.md": "[[one/x]]", "one/x.md": "1", "two/x.md": "2"}),
    ("frontmatter", {"a.md": note(name="a", description='"Rule: x"'), "b.md": "No block."}),
    ("missing-heading", {"a.md": "## CI/CD\n\nA ^b", "b.md": "[[a#ci cd]] [[a#^b]] [c](a.md#L3)"}),
    ("encoding", {"a.md": "Café".encode("utf-16"), "b.md": "Café", "c.md": "Cafe"}),
    (
        "frontmatter",
        {"a.md": note(description="How to open a PR"), "b.md": note(description="Cron")},
    ),
    ("frontmatter", {"a.md": note(description="A known issue"), "b.md": note(description="A (b)")}),
    ("skipped", {"a.md": "Caf\xe9".encode("cp1252"), "dump.sql": b"\0\1"}),
    ("duplicate", {"a.md": CACHE, "b.md": CACHE.partition("\n")[0] + " Carts live in a cookie."}),
    ("duplicate", {"a.md": "To do.", "b.md": "To do."}),
    ("duplicate", pair("600", "300")),
    ("conflict", pair("at once", "together")),
    ("conflict", pair("1,000", "1000", CACHE + " Keep 1,000 of them.")),
    (
        "conflict",
        {"a.md": "The cache lasts 600 seconds.", "b.md": "Builds time out at 300 seconds."},
    ),
    ("old", {"a.md": note(type="project", modified="2026-01-02")}),
    ("old", {"a.md": note(type="feedback", modified="2020-01-01")}),
    ("old", {"a.md": note(type="project", modified="2020-01-01", status="archived")}),
    ("unresolved-merge", {"a.md": f"A conflict:\n```\n{merge('a', 'b')}```"}),
    ("unresolved-merge", {"b.md": "Title\n=======\n"}),
    ("secret", {"a.md": "Set `GITHUB_TOKEN=$TOKEN` first."}),
]


@pytest.mark.parametrize(("rule", "files", "place", "words"), FIRES)
def test_fires(tmp_path, rule, files, place, words):
    write_memory(tmp_path, files)
    found = findings(tmp_path, rule)
    assert places(found) == [place]
    assert words in found[0].message
    assert TOKEN not in found[0].message
    assert found[0].severity == RULES[rule].severity


@pytest.mark.parametrize(("rule", "files"), QUIET)
def test_stays_quiet(tmp_path, rule, files):
    write_memory(tmp_path, files)
    assert findings(tmp_path, rule) == []


@pytest.mark.parametrize("published", [False, True])
def test_a_withheld_successor_is_not_missing(tmp_path, published):
    values = ["zebra.md", "The plan", "'[[zebra]]'", "'[Z](zebra.md)'", "blog/yak", "nowhere.md"]
    files = {f"{at}.md": note(superseded_by=value) for at, value in enumerate(values)}
    write_memory(tmp_path, files | {"zebra.md": note(name="The plan", private="true")})
    write_memory(tmp_path, {"yak.md": note(private="true")}, "-home-dev-blog")
    assert places(findings(tmp_path, "missing-successor", published=published)) == ["5.md:1"]


def test_an_agent_without_a_load_limit_is_not_cut(tmp_path):
    write_memory(tmp_path / "apr", {"MEMORY.md": FILLER * 2})
    assert findings(tmp_path / "apr", "index-truncated") == []


def test_the_most_wanted_link_comes_first(tmp_path):
    write_memory(tmp_path, {"a.md": "[[rare]] [[Much Wanted]]", "b.md": "[[much-wanted]]"})
    first, second = findings(tmp_path, "unwritten-link")
    assert "2 memories" in first.message
    assert first.others == ("shop/b",)
    assert "`rare`" in second.message
    silence = Checking(silence={"unwritten-link": ("shop/a.md",)})
    assert places(findings(tmp_path, "unwritten-link", checking=silence)) == ["b.md:1"]


def test_copies_across_projects_are_info_and_never_conflict(tmp_path):
    write_memory(tmp_path, {"a.md": CACHE}, "-home-dev-app")
    write_memory(tmp_path, {"b.md": CACHE.replace("600", "60"), "c.md": CACHE.replace("600", "60")})
    found = [(f.place.file, f.severity, f.others) for f in findings(tmp_path, "duplicate")]
    assert found == [("c.md", "warning", ("shop/b",)), ("b.md", "info", ("app/a",))]
    assert findings(tmp_path, "conflict") == []


def test_two_authors_may_keep_one_note_but_not_disagree(tmp_path):
    write_memory(tmp_path / "ann", {"a.md": CACHE, "b.md": "Use Python 3.11 for every build."})
    write_memory(tmp_path / "bob", {"a.md": CACHE, "b.md": "Use Python 3.12 for every build."})
    sources = tuple(Source(tmp_path / name / "projects", name) for name in ("ann", "bob"))
    (copy,) = findings(tmp_path, "duplicate", sources=sources)
    (clash,) = findings(tmp_path, "conflict", sources=sources)
    assert (copy.severity, clash.severity) == ("info", "warning")
    assert "`b.md` by `ann`" in clash.message


def test_a_symlink_is_no_copy(tmp_path):
    folder = write_memory(tmp_path, {"a.md": CACHE})
    (folder / "b.md").symlink_to("a.md")
    assert findings(tmp_path, "duplicate") == []


def test_many_equal_files_give_one_finding_each(tmp_path):
    write_memory(tmp_path, {f"{n:03}.md": CACHE for n in range(300)})
    assert [f.others for f in findings(tmp_path, "duplicate")] == [("shop/000",)] * 299


def test_old_trusts_git_but_not_a_files_time(tmp_path):
    folder = write_memory(tmp_path, {"a.md": note(type="project")})
    os.utime(folder / "a.md", (1e9, 1e9))
    assert findings(tmp_path, "old") == []
    commit(tmp_path, date="2025-05-05T10:00:00Z")
    assert "2025-05-05" in findings(tmp_path, "old")[0].message
    assert findings(tmp_path, "old", checking=Checking(old_after_days=10**12)) == []


CITES = (
    "See `src/gone.py:12`.\nAnd [it](src/old.py#L3).\n"
    "`src/kept.py`, `src/never.py`, `src/back.py` and `setup.py` are fine.\n"
    "`src/gone.py` was removed in May.\n"
)


@pytest.fixture
def repository(home):
    names = ("src/gone.py", "src/old.py", "src/kept.py", "src/back.py", "setup.py", "lib/setup.py")
    root = write(home / "shop", {name: f"# {name}\n" * 9 for name in names})
    commit(root)
    git(root, "mv", "src/old.py", "src/middle.py")
    git(root, "rm", "src/gone.py", "src/back.py", "setup.py")
    commit(root)
    git(root, "mv", "src/middle.py", "src/new.py")
    commit(write(root, {"src/back.py": "again"}))
    return root


def test_stale_paths_of_an_inferred_repository(tmp_path, repository):
    write_memory(tmp_path, {"a.md": CITES}, claude_slug(str(repository)))
    assert [(f.line, f.message) for f in findings(tmp_path, "stale-path")] == [
        (1, "`src/gone.py` was deleted."),
        (2, "`src/old.py` was renamed to `src/new.py`."),
    ]
    assert findings(tmp_path, "stale-path", published=True) == []
    assert len(findings(tmp_path, "stale-path", published=True, inferred_repositories=True)) == 2


def test_a_published_stale_path_does_not_name_withheld_memory(tmp_path, repository):
    write(repository, {".claude/memory/a.md": "See `src/kept.py`."})
    git(repository, "mv", "src/kept.py", ".claude/memory/user_zebra.md")
    commit(repository)
    (found,) = findings(tmp_path, "stale-path", published=True, sources=(Source(repository),))
    assert found.message == "`src/kept.py` was renamed."


def test_orphaned_projects(tmp_path, home, repository):
    git(repository, "worktree", "add", home / "tree")
    for twin in ("a-b", "a/b"):
        (home / twin).mkdir(parents=True)
    for name in ("shop", "tree", "gone", "a-b"):
        write_memory(tmp_path, {f"{name}.md": "Text."}, claude_slug(str(home / name)))
    write_memory(tmp_path, {"other.md": "Text."}, "-home-someone-else-app")
    found = {f.place.file: f.message for f in findings(tmp_path, "orphaned-project")}
    assert found.keys() == {"gone.md", "tree.md"}
    assert "is gone" in found["gone.md"]
    assert "worktree" in found["tree.md"]
    assert findings(tmp_path, "orphaned-project", published=True) == []
    shutil.rmtree(repository)
    assert len(findings(tmp_path, "orphaned-project")) == 3


@pytest.mark.parametrize(
    "checking",
    [
        Checking(disable=("duplicate",)),
        Checking(silence={"duplicate": ("shop/b.md",)}),
        Checking(silence={"duplicate": ("-home-dev-shop/A.md",)}),
        Checking(silence={"duplicate": ("shop",)}),
    ],
)
def test_a_rule_can_be_turned_off(tmp_path, checking):
    write_memory(tmp_path, pair("", ""))
    assert findings(tmp_path, "duplicate", checking=Checking(silence={"old": ("*",)}))
    assert findings(tmp_path, "duplicate", checking=checking) == []


@pytest.mark.parametrize(
    ("checking", "words"),
    [
        (Checking(disable=("duplicates",)), "Did you mean 'duplicate'"),
        (Checking(silence={"zzz": ("*",)}), "checks.silence.*The rules are secret"),
        (Checking(old_after_days=0), "old_after_days"),
    ],
)
def test_bad_options_are_refused(tmp_path, checking, words):
    write_memory(tmp_path, {"a.md": "A"})
    with pytest.raises(UserError, match=words):
        findings(tmp_path, "old", checking=checking)


def test_a_bad_source_date_is_refused(tmp_path, monkeypatch):
    write_memory(tmp_path, {"a.md": "A"})
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "today")
    with pytest.raises(UserError, match="SOURCE_DATE_EPOCH"):
        findings(tmp_path, "old")


def test_the_manual_lists_the_rules_as_they_are():
    rows = [
        f"| `{r.name}` | {r.severity} | {r.title}. {r.reason} | {r.fix} |" for r in RULES.values()
    ]
    manual = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
    table = manual.partition("| Rule | Severity | Finds | Fix |\n")[2].partition("\n\n")[0]
    assert table.split("\n")[1:] == rows, "Paste these rows:\n" + "\n".join(rows)
