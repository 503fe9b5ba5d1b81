"""Indexes, links and keys as people and Obsidian write them."""

import json

import pytest
from support.site import build, command, note, write_memory
from support.views import by_file, view_of

PNG = b"\x89PNG\r\n\x1a\n" + bytes(16)


def read(tmp_path, files, **options):
    write_memory(tmp_path, files)
    return by_file(view_of(tmp_path / "projects", **options))


def findings(tmp_path):
    done = command("check", "projects", "--format", "json", "--fail-on", "never", cwd=tmp_path)
    found = json.loads(done.stdout)["findings"]
    return {(f["rule"], f["file"], f["line"]) for f in found if f["severity"] != "info"}


def test_an_index_leads_to_further_indexes(tmp_path):
    files = {
        "MEMORY.md": "- [Ops](ops/overview.md)\n- [Old](MEMORY-archive.md)\n- [Plain](plain.md)",
        "ops/overview.md": "# Ops\n\n- [Restart order](../restart.md) — queue\n- more.md — rest",
        "ops/more.md": "- [Back](overview.md)\n- [[deep|Deep down]]",
        "MEMORY-archive.md": "Old.\n\nVery.\n\n- [Old plan](old.md)\n- [Lost](gone.md) — deleted",
        "plain.md": "One.\n\nTwo.\n\n- [[mentioned]]\n- [[not-written]]\n\nThree.",
        "stray-index.md": "- [Stray](stray.md)",
        **{f"{name}.md": name for name in ("restart", "old", "deep", "mentioned", "stray")},
    }
    found = read(tmp_path, files, published=False)
    titles = [found[file].title for file in ("restart.md", "old.md", "deep.md")]
    assert titles == ["Restart order", "Old plan", "Deep down"]
    assert findings(tmp_path) == {
        ("index-dangling", "MEMORY-archive.md", 6),
        *(("unindexed", file, 1) for file in ("mentioned.md", "stray-index.md")),
    }


@pytest.mark.parametrize(
    ("index", "file"),
    [
        ("| File | Holds |\n|-|-|\n| phase-1.md | first |", "phase-1.md"),
        ("- **phase-1.md**: first", "phase-1.md"),
        ("参见phase-1.md。", "phase-1.md"),
        ("Archived: phase-*.md", "phase-1.md"),
        ("Archived: `phase_*`", "old/phase_1.md"),
        ("Done: phase-1, phase-2", "phase-1.md"),
        ("- **cache** — the other way\n- other things", "cache.md"),
        ("| cache | other |", "cache.md"),
        ("Done: `sprint3`, and other work", "sprint3.md"),
        ("Older notes are in `old/`.", "old/first.md"),
    ],
)
def test_an_index_names_files_without_links(tmp_path, index, file):
    found = read(tmp_path, {"MEMORY.md": index, file: note(), "other.md": note()})
    assert (found[file].unindexed, found["other.md"].unindexed) == (False, True)


def test_a_title_comes_from_the_memorys_own_entry(tmp_path):
    index = (
        "- [Deploy](deploy.md) — then see [step 3](rollback.md) and [that one](other.md)\n"
        "- [Cache plan](cache.md)\n"
        "- Ops: [Rolling back](rollback.md) · [The queue](queue.md)\n"
    )
    names = ("deploy", "cache", "rollback", "queue", "other")
    write_memory(tmp_path, {"MEMORY.md": index, **{f"{name}.md": note() for name in names}})
    titles = [memory.title for memory in view_of(tmp_path / "projects").memories()]
    assert titles == ["Deploy", "Cache plan", "Rolling back", "The queue", "Other"]


@pytest.mark.parametrize(
    "target",
    ["PG", "main DATABASE", "Why Postgres", "db/postgres", "/ops/db/postgres", "Postgres.md",
     ".claude/memory/ops/db/postgres", "./ops/db/postgres", "ops/DB/Postgres"],
)  # fmt: skip
def test_what_obsidian_resolves_resolves(tmp_path, target):
    postgres = note(aliases="[PG, Main database]", title="Why Postgres")
    found = read(tmp_path, {"ops/db/postgres.md": postgres, "a.md": f"[[{target}]]"})
    assert found["a.md"].body.targets[0].keys == ("shop/ops/db/postgres",)


def test_a_link_by_an_alias_to_a_withheld_file_goes(tmp_path):
    files = {"me.md": note(type="user", aliases="Zq, Health"), "a.md": note("[[health]]", up="Zq")}
    memory = read(tmp_path, files)["a.md"]
    assert (memory.body.text.value, memory.extra) == ("‹withheld›\n", {"up": "‹withheld›"})


@pytest.mark.parametrize(
    "key", ["updated", "last-modified", "lastmod", "Date modified", "updated_at"]
)
def test_other_tools_keys_give_the_title_and_the_date(tmp_path, key):
    text = f"---\ntitle: Why we left\n{key}: 2025-02-03\ncreated: 2020-01-01\n---\n# Heading"
    memory = read(tmp_path, {"0007.md": text})["0007.md"]
    assert (memory.title, memory.modified.date().isoformat()) == ("Why we left", "2025-02-03")


def test_frontmatter_links_bare_names_and_attachments_show(tmp_path):
    leaf = (
        '---\nup: [[hub]]\nsee: [[me|zqplain]]\nrelated:\n  - "[[cache]]"\n'
        '  - "[[me|zqlabel]]"\n---\n![[Flow 1.png]]'
    )
    files = {"leaf.md": leaf, "hub.md": note(), "cache.md": note(), "me.md": note(type="user")}
    write_memory(tmp_path, files | {"MEMORY.md": "- leaf.md — a leaf", "files/flow 1.png": PNG})
    site = build(tmp_path)
    page = site.memory("leaf.md")
    assert [link.text for link in page.select(".am-properties a")] == ["Hub", "Cache"]
    assert site.entry("hub.md")["backlinks"] == [site.entry("leaf.md")["url"]]
    assert page.select_one(".am-body img")
    assert site.page("memory/projects/shop/").find("a", string="leaf.md")
    assert site.holding("zqlabel") == site.holding("zqplain") == site.dead_links() == []


def test_only_logs_stay_unread_and_they_are_counted(tmp_path):
    unread = ["sessions/today.md", "ops/logs/2026/07/01.md", ".trash/old.md", "other.markdown"]
    write_memory(tmp_path, dict.fromkeys(unread, "Zqlog.") | {"auth/sessions/cookie.md": note()})
    site = build(tmp_path)
    assert site.files() == {"auth/sessions/cookie.md"}
    assert site.holding("zqlog") == []
    assert "Did not read 4 files" in site.log
    listed = command("list", cwd=tmp_path).stdout.splitlines()
    assert {line.split()[2] for line in listed if line.startswith("not read")} == {
        f"shop/{file}" for file in unread
    }


def test_an_attachment_is_no_unwritten_memory(tmp_path):
    write_memory(tmp_path, {"a.md": "![[plan.PDF#page=2]] [[map.canvas]] ![[x.png]] [[later]]"})
    site = build(tmp_path)
    assert [p.text.strip() for p in site.page("memory/health/").select(".am-rows p")] == [
        "later is not written yet."
    ]
    titles = [span["title"] for span in site.memory("a.md").select(".am-body .am-missing")]
    assert titles == ["This attachment is not on the site"] * 3 + ["Not written yet"]
    assert not [path for path in site.holding("map.canvas") if "graph" in path.name]


def test_a_link_to_a_section_gives_no_title(tmp_path):
    index = "- [Section](a.md#roll-back)\n- [[b#Steps|Part]]\n- [Whole](b.md)"
    files = read(
        tmp_path, {"MEMORY.md": index, "a.md": "# Own\n\n## Roll back", "b.md": "## Steps"}
    )
    assert [files[name].title for name in ("a.md", "b.md")] == ["Own", "Whole"]
