"""The rule `repeated-lesson`."""

import pytest
from support.checks import findings, places
from support.site import commit, note, write, write_memory

from mkdocs_agent_memory.core.settings import Checking, Source

FRESH = "Never reuse a fixture database between integration tests: create a fresh schema for each."
AFRESH = (
    "Each integration test must create its own fresh schema, and never share a fixture database."
)
OTHERS = {
    "c.md": note("Sign every release tag with the hardware key.", type="feedback"),
    "d.md": note("Write error messages that name the cause and the cure.", type="feedback"),
}


def test_a_lesson_in_other_words_is_reported_with_its_evidence(tmp_path):
    files = {"a.md": note(FRESH, type="feedback"), "b.md": note(AFRESH, type="feedback")}
    write_memory(tmp_path, files | OTHERS)
    found = findings(tmp_path, "repeated-lesson")
    assert places(found) == ["b.md:5"]
    assert "line 5 of `a.md` says `Never reuse" in found[0].message
    assert found[0].severity == "info"


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": note(FRESH, type="feedback"), **OTHERS},
        dict.fromkeys(("a.md", "b.md"), note(FRESH, type="feedback")),
    ],
)
def test_a_lone_lesson_or_a_copy_is_no_repeat(tmp_path, files):
    write_memory(tmp_path, files)
    assert findings(tmp_path, "repeated-lesson") == []


def test_a_published_finding_has_no_withheld_evidence(tmp_path):
    files = {
        "a.md": note(FRESH, type="feedback", private="true"),
        "b.md": note(AFRESH, type="feedback"),
    }
    write_memory(tmp_path, files | OTHERS)
    assert len(findings(tmp_path, "repeated-lesson")) == 1
    assert findings(tmp_path, "repeated-lesson", published=True) == []


def test_options_may_name_the_faults_that_only_an_agent_finds(tmp_path):
    write_memory(tmp_path, {"a.md": note(FRESH, type="feedback"), **OTHERS})
    checking = Checking(("closed-work", "past-deadline"), {"overtaken-summary": ("shop/*",)})
    assert findings(tmp_path, "repeated-lesson", checking=checking) == []


def test_a_lesson_of_two_projects_is_a_candidate_for_a_shared_rule(tmp_path):
    write_memory(tmp_path, {"a.md": note(FRESH, type="feedback"), **OTHERS}, "-home-dev-app")
    write_memory(tmp_path, {"b.md": note(AFRESH, type="feedback")})
    (found,) = findings(tmp_path, "repeated-lesson")
    assert "`a.md` in `app`" in found.message
    assert "shared instruction file" in found.fix
    silence = Checking(silence={"repeated-lesson": ("app/a.md",)})
    assert findings(tmp_path, "repeated-lesson", checking=silence) == []


@pytest.mark.parametrize(
    ("file", "is_published"), [("CLAUDE.md", True), ("CLAUDE.local.md", False)]
)
def test_a_lesson_that_an_instruction_file_has(tmp_path, file, is_published):
    rules = f"# Rules\n\n- Indent with tabs in every Makefile.\n- {AFRESH}\n"
    commit(write(tmp_path, {file: rules, ".claude/memory/a.md": note(FRESH, type="feedback")}))
    (found,) = findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),))
    ((place, line, quote),) = found.evidence
    assert (place.file, line, quote) == (file, 4, AFRESH)
    published = findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),), published=True)
    assert bool(published) == is_published


def test_a_table_of_an_instruction_file_teaches_no_lesson(tmp_path):
    rules = f"- Indent with tabs in every Makefile.\n\n| `db.py` | {AFRESH} |\n"
    commit(
        write(tmp_path, {"CLAUDE.md": rules, ".claude/memory/a.md": note(FRESH, type="feedback")})
    )
    assert findings(tmp_path, "repeated-lesson", sources=(Source(tmp_path),)) == []
