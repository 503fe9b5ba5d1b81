"""A collected copy gives the pages that its original gives."""

import os
import shutil

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.site import SAMPLE, commit, configure, note, write, write_memory

TOKEN = "ghp_" + "aB3dE5gH7jK9" * 3
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def facts(view):
    return {
        (memory.folder.project, memory.file): (
            (position, memory.name, memory.title, memory.type, memory.tags, memory.description),
            (dict(memory.extra), memory.modified, memory.date_source, memory.is_index),
            (memory.index_line, memory.unindexed, memory.load, memory.problems),
            (memory.masked, memory.passages, memory.body.text.value.lstrip("\n")),
            [
                (target.kind, memory.body.text.lines[link.line])
                for link, target in memory.body.links()
            ],
        )
        for project in view.projects.values()
        for position, memory in enumerate((*project.indexes, *project.memories))
    }


def test_the_sample(ann, team, read):
    ann.collect(SAMPLE)
    assert facts(read(team)[0]) == facts(read(SAMPLE)[0])


def test_awkward_files_through_git(ann, team, read, tmp_path):
    index = (
        "# Shop\n- [Role](user_role.md) and [Only here](shared.md)\n<!-- note -->\n"
        + "- [Zed](z.md)\n"
        + "- filler\n" * 205
        + "- [Last](a.md)\n"
    )
    memory = write_memory(
        tmp_path,
        {
            "MEMORY.md": index,
            "user_role.md": "Private",
            "shared.md": "<!-- private -->\nx\n<!-- /private -->\n\n[[user_role]] [[z]] [[no]]",
            "z.md": note(f"\n\npassword: {TOKEN}\n[[a]]", api_key=TOKEN, tags="[a, b]", n="1.10"),
            "a.md": "---\nname: a\n-\ndescription: >\n  one: two\n\n  ---\n---\n![](pics/l.png)",
            "unclosed.md": "---\nname: no\nmodified: 2025-03-04\n\nBody [[z]]\r\n",
            "blank.md": "<!-- all comment -->",
            "rule.md": "<!-- x -->\n---\nkey: not frontmatter\n---\n",
            "utf16.md": "Déjà [[a]]".encode("utf-16"),
            f"{TOKEN}.md": "Named by a secret",
            "user_typed.md": note(type="project"),
            "pics/real.png": PNG,
        },
    )
    (memory / "pics/l.png").symlink_to("real.png")
    os.utime(memory / "z.md", (1e9, 1e9))
    ann.collect(tmp_path / "projects")
    commit(team)
    direct = facts(read(tmp_path / "projects")[0])
    assert facts(read(team)[0]) == direct
    assert direct["shop", "shared.md"][0][2] == "Only here"
    assert direct["shop", "MEMORY.md"][2][2].cut_line == 202


text = st.text(st.sampled_from("ab :#-'\"\\\n\t{}[],&*!|>%@`é😀\x85\u2028?=~0."), max_size=12)
scalars = text | st.sampled_from(["no", "null", "1.10", "2026-01-02", 3, 1.5, True, None])
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(text, inner, max_size=2)
)
keys = st.sampled_from(["name", "description", "type", "tags", "other", "a b"])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(keys, values, min_size=1))
def test_any_frontmatter(ann, team, read, tmp_path, fields):
    shutil.rmtree(team, ignore_errors=True)
    block = yaml.safe_dump(fields, allow_unicode=True)
    write_memory(tmp_path, {"a.md": f"---\n{block}---\nBody"})
    ann.collect(tmp_path / "projects")
    assert facts(read(team)[0]) == facts(read(tmp_path / "projects")[0])


@pytest.mark.parametrize("own", [{"opt_in": True}, {"include": ["in.md"]}])
def test_what_was_opted_in_stays_so(ann, team, read, own):
    flag = {"publish": "true"} if "opt_in" in own else {}
    ann.project("shop", {"in.md": note(**flag), "out.md": "Out"})
    configure(ann.home, sources=None, **own)
    ann.collect()
    assert [memory.file for memory in read(team, opt_in=True)[0].memories()] == ["in.md"]


def test_collecting_is_not_opting_in(ann, team, read):
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    assert not read(team, opt_in=True)[0].files


def test_the_teams_rules_also_cover_what_the_manifest_carries(ann, team, read):
    ann.project("shop", {"MEMORY.md": "- [Project Quokka](a.md)", "a.md": "A"})
    ann.collect()
    assert [m.title for m in read(team, patterns=("Quokka",))[0].memories()] == ["Project ‹masked›"]
    assert [m.title for m in read(team, exclude=("MEMORY.md",))[0].memories()] == ["A"]


def test_a_copy_that_was_edited_speaks_for_itself(ann, team, read):
    ann.project("shop", {"MEMORY.md": "- [Old title](a.md)", "a.md": "A"})
    ann.collect()
    write(ann.folder, {"shop/MEMORY.md": "- [New title](a.md)"})
    assert [memory.title for memory in read(team)[0].memories()] == ["New title"]


def test_a_checkout_with_other_line_ends_is_unchanged(ann, team, read):
    ann.project("shop", {"a.md": note("<!-- private -->x<!-- /private -->", name="a")})
    ann.collect()
    before = facts(read(team)[0])
    for path in filter(os.path.isfile, team.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert facts(read(team)[0]) == before
    assert ann.collect()["changed"] == []
