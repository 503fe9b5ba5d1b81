"""Findings about a repository's instruction files, wherever they are told."""

import json

import pytest
from support.site import build, command, configure, note, write

TOKEN = "ghp_" + "aB3dE5gH7jK9" * 3
KIB = "x" * 1023 + "\n"
FAULTY = {
    "AGENTS.md": KIB * 33,
    "CLAUDE.local.md": f"Mine.\n{TOKEN}",
    "a/CLAUDE.md": f"Lost.\n\nUse {TOKEN}",
    ".rules/a.md": "Applies.",
    ".rules/gone.md": "Never.",
    ".claude/rules/r.md": note("Half.", description=TOKEN, paths="a/*.md, out/<b>/**"),
    ".claude/rules/hidden.md": note(private="true", paths="hidden/**"),
    ".gitignore": "out/",
    "out/<b>/x": "",
}
EXPECTED = {
    ("secret", "CLAUDE.local.md", 2),
    ("secret", "a/CLAUDE.md", 3),
    ("secret", ".claude/rules/r.md", 2),
    ("instructions-truncated", "AGENTS.md", 33),
    ("instructions-truncated", "a/CLAUDE.md", 1),
    ("rule-never-applies", ".claude/rules/hidden.md", 3),
    ("rule-never-applies", ".claude/rules/r.md", 3),
    ("rule-never-applies", ".rules/gone.md", 1),
}


@pytest.mark.parametrize("memory", [{}, {".claude/memory/fact.md": note()}])
def test_text_json_and_sarif_give_the_path_in_the_repository(tmp_path, memory):
    write(tmp_path / "shop", FAULTY | memory)
    text, as_json, as_sarif = (
        command("check", "shop", "--format", name, cwd=tmp_path, status=1).stdout
        for name in ("text", "json", "sarif")
    )
    assert TOKEN not in text + as_json + as_sarif
    findings = json.loads(as_json)["findings"]
    assert sorted((f["rule"], f["file"], f["line"]) for f in findings) == sorted(EXPECTED)
    assert all(f["in_repository"] and f["project"] == "shop" for f in findings)
    assert (
        "shop/AGENTS.md:33: warning instructions-truncated: Of this file's 33,792 bytes, "
        "Codex loads 32,768 and Layered loads 32,768."
    ) in text
    assert "r.md:3: warning rule-never-applies: The glob `out/<b>/**` matches no file" in text
    results = json.loads(as_sarif)["runs"][0]["results"]
    places = [(r["ruleId"], r["locations"][0]["physicalLocation"]) for r in results]
    assert {
        (rule, at["artifactLocation"]["uri"], at["region"]["startLine"]) for rule, at in places
    } == {(rule, f"shop/{file}", line) for rule, file, line in EXPECTED}


@pytest.mark.parametrize("memory", [{}, {".claude/memory/fact.md": note()}])
def test_a_skipped_file_has_its_path_in_the_repository_whoever_its_author(tmp_path, memory):
    write(tmp_path / "shop", {"CLAUDE.md": b"\0\1\2\0\0" * 9, **memory})
    configure(tmp_path, sources=[{"path": "shop", "author": "Ann"}])
    done = command("check", cwd=tmp_path, status=1)
    assert done.stdout.startswith("shop/CLAUDE.md:1: error skipped: ")
    assert (
        '"file": "CLAUDE.md"' in command("check", "--format=prompt", cwd=tmp_path, status=1).stdout
    )


def test_a_full_budget_and_a_matching_glob_are_fine(tmp_path):
    files = {"AGENTS.md": KIB * 31, "a/AGENTS.md": KIB, "b/AGENTS.md": KIB, ".rules/a.md": "A."}
    write(tmp_path / "shop", files | {".claude/rules/r.md": note(paths="a/*.md")})
    done = command("check", "shop", "--fail-on", "info", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("", "Checked 5 files: no findings.\n")


def test_a_site_tells_of_published_files_that_are_not_silenced(tmp_path):
    write(tmp_path / "shop", FAULTY)
    checks = {"silence": {"rule-never-applies": ["shop/.rules/*"]}}
    site = build(tmp_path, sources=["shop"], checks=checks)
    health = site.page("memory/health/")
    rows = {
        (section["data-rule"], row.select(".am-row__facts span")[-1].text)
        for section in health.select(".am-health")
        for row in section.select("li")
    }
    left_out = ("CLAUDE.local.md", ".claude/rules/hidden.md", ".rules/gone.md")
    shown = (one for one in EXPECTED if one[0] != "secret" and one[1] not in left_out)
    assert rows == {(rule, f"{file}:{n}") for rule, file, n in shown}
    assert '"in_repository": true' in health.select_one(".am-prompt__text").text
    assert len(health.select(".am-row__title a")) == len(rows)
    listing = "memory/projects/shop/repo--files/"
    links = site.page(listing).select(".am-row__title a")
    pages = {a.text: site.page(listing + a["href"]) for a in links}
    notice = pages[".claude/rules/r.md"].select_one(".am-findings")
    assert [a["data-rule"] for a in notice.select("a")] == ["rule-never-applies"]
    assert notice.code.text == "out/<b>/**"
    assert pages["AGENTS.md"].select('.am-findings [data-rule="instructions-truncated"]')
    assert not pages[".rules/a.md"].select(".am-findings")
    assert site.holding("hidden.md") == site.holding(TOKEN) == site.dead_links() == []


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({"CLAUDE.md": KIB * 33}, "info"),
        ({"CLAUDE.md": KIB * 33, ".rules/a.md": "A.", "a/b.py": ""}, "warning"),
        ({"AGENTS.md": KIB * 33}, "warning"),
        ({".claude/rules/r.md": note(paths="a/*.js, **/*.jsx"), "a/b.js": ""}, "info"),
        ({".claude/rules/r.md": note(paths="a/*.js, b/*.js"), "a/b.js": ""}, "warning"),
        ({".claude/rules/r.md": note(paths='"**/*.jsx"'), "a/b.js": ""}, "warning"),
    ],
)
def test_what_no_agent_of_the_repository_loses_is_only_info(tmp_path, files, severity):
    write(tmp_path / "shop", files)
    done = command("check", "shop", "--format", "json", "--fail-on", "never", cwd=tmp_path)
    assert [found["severity"] for found in json.loads(done.stdout)["findings"]] == [severity]
