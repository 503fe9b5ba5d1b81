"""`agent-memory check`, and what a build does with findings."""

import json

import pytest
from support.site import SHOP, build, command, configure, note, run, write_memory

TOKEN = "ghp_" + "aB3dE5gH7jK9" * 3
FILES = {"MEMORY.md": "- [A](a.md)\n", "a.md": "[[later]]", "b c.md": note(private="true")}
FOLDER = f"projects/{SHOP}/memory"


def test_text_json_and_sarif_agree(tmp_path):
    write_memory(tmp_path, FILES)
    text, as_json, as_sarif = (
        command("check", "projects", "--format", name, cwd=tmp_path, status=1).stdout
        for name in ("text", "json", "sarif")
    )
    assert text.startswith(f"{FOLDER}/b c.md:1: warning unindexed: No line")
    report = json.loads(as_json)
    assert report["version"] == 1
    keys = ("rule", "severity", "project", "file", "line")
    assert [tuple(finding[key] for key in keys) for finding in report["findings"]] == [
        ("unindexed", "warning", "shop", "b c.md", 1),
        ("unwritten-link", "info", "shop", "a.md", 1),
    ]
    assert all(f["message"] in text and f["fix"] in text for f in report["findings"])
    log = json.loads(as_sarif)
    assert log["version"] == "2.1.0"
    (only,) = log["runs"]
    assert [(r["ruleId"], r["level"]) for r in only["results"]] == [
        ("unindexed", "warning"),
        ("unwritten-link", "note"),
    ]
    assert "unindexed" in {rule["id"] for rule in only["tool"]["driver"]["rules"]}
    assert only["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": f"{FOLDER}/b%20c.md"},
        "region": {"startLine": 1},
    }


@pytest.mark.parametrize(
    ("arguments", "status"), [([], 0), (["--fail-on", "info"], 1), (["--fail-on", "bad"], 2)]
)
def test_the_exit_status_follows_fail_on(tmp_path, arguments, status):
    write_memory(tmp_path, {"a.md": "[[later]]"})
    command("check", "projects", *arguments, cwd=tmp_path, status=status)


@pytest.mark.parametrize("name", ["text", "json", "sarif"])
def test_no_format_prints_a_secret(tmp_path, name):
    write_memory(tmp_path, {f"{TOKEN}.md": f"{TOKEN} [[{TOKEN}]] [x](%67{TOKEN[1:]}.md)"})
    done = command("check", "projects", "--format", name, "--fail-on", "never", cwd=tmp_path)
    assert "GitHub token" in done.stdout
    assert TOKEN[4:] not in done.stdout + done.stderr


def test_the_sample_is_not_checked_in_place_of_missing_memory(tmp_path):
    done = command("check", cwd=tmp_path)
    assert (done.stdout, done.stderr[:19]) == ("", "No memory was found")


def test_an_unknown_rule_stops_the_command_and_the_build(tmp_path):
    write_memory(tmp_path, FILES)
    configure(tmp_path, checks={"disable": ["unindexd"]})
    assert "Did you mean 'unindexed'?" in command("check", cwd=tmp_path, status=2).stderr
    done = run("mkdocs", "build", cwd=tmp_path, status=1)
    assert "Did you mean 'unindexed'?" in done.stdout + done.stderr


def test_findings_fail_a_strict_build_only_if_asked(tmp_path):
    damaged = {f"d{n}.md": note(description="a: b") for n in range(30)}
    write_memory(tmp_path, damaged | {f"e{n}.md": "" for n in range(30)})
    log = build(tmp_path).log
    assert all(f"Skipped shop/e{n}.md: " in log for n in range(30))
    assert "shop/d0.md:2: frontmatter: " in log
    assert "frontmatter: and 5 more." in log
    assert "Checks: 30 errors, 30 warnings" in log
    configure(tmp_path, checks={"fail_on": "error"})
    assert (
        "`checks.fail_on` is error" in run("mkdocs", "build", "-s", cwd=tmp_path, status=1).stderr
    )
    build(tmp_path, checks={"fail_on": "error", "silence": {"skipped": ["e*.md"]}})


def test_braces_are_doubled_in_sarif(tmp_path):
    write_memory(tmp_path, {"a.md": "[[foo{0}]]"})
    log = json.loads(command("check", "projects", "--format", "sarif", cwd=tmp_path).stdout)
    assert "`foo{{0}}` is not written" in log["runs"][0]["results"][0]["message"]["text"]
