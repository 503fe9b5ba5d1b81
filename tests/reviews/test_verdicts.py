"""`agent-memory mark`, and the reviews folder as a team shares it."""

import json
import shutil

import pytest
from support.agent import Reviewed, abstract, finding
from support.site import build, commit, eventually, git, note, serving, write

FILES = {
    "port.md": note(
        "The shop listens on port 8080.\nAsk ann@one.test.", type="project", modified="2025-01-01"
    ),
    "new-port.md": note("The shop listens on port 9090. It moved in March."),
    "me.md": note("About me.", private="true"),
}
CONFLICT = finding("shop/port.md", "listens on port 8080", "shop/new-port.md", "on port 9090")


@pytest.fixture
def site(tmp_path):
    return Reviewed(tmp_path / "site", FILES)


def rules(site):
    report = site.run("check", "--format=json", "--fail-on=never").stdout
    return [one["rule"] for one in json.loads(report)["findings"]]


def test_ok_leaves_the_queue_and_old_counts_from_that_day(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    assert "old" in rules(site)
    site.run("mark", "port", "ok", "--by=Bo")
    assert "old" not in rules(site)
    assert "## File\n> file: shop/port.md" in site.run("review").stdout
    assert "Confirmed by Bo on 28 May 2026" in site.run("show", "port").stdout
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    assert "Last confirmed on 2026-05-28" in site.run("check", "--fail-on=never").stdout


def test_wrong_is_a_finding_until_the_words_change_and_the_latest_verdict_counts(site):
    git(site.folder, "init")
    git(site.folder, "config", "user.name", "Bo")
    before = (site.memory / "port.md").read_bytes()
    site.run("mark", "shop/port.md", "wrong", "--note=It moved.")
    assert (site.memory / "port.md").read_bytes() == before
    (found,) = site.findings()
    assert (found["rule"], found["by"], found["id"]) == ("marked-wrong", "Bo", None)
    assert found["message"].endswith(": It moved.") and not found["model_written"]
    write(site.memory, {"port.md": before.replace(b"8080.\n", b"8080. ").replace(b"2025", b"2026")})
    assert len(site.findings()) == 1
    site.run("mark", "port", "ok")
    assert site.findings() == []
    site.run("mark", "port", "wrong")
    assert len(site.findings()) == 1
    write(site.memory, {"port.md": "The shop listens on another port."})
    assert site.findings() == []


def test_what_mark_refuses(site):
    assert "is withheld for private: true" in site.run("mark", "me", "ok", status=2).stderr
    assert "No memory is called" in site.run("mark", "none", "ok", status=2).stderr
    assert "NAME ok" in site.run("mark", "port", "fine", status=2).stderr
    assert "at most" in site.run("mark", "port", "wrong", "--note", "x" * 1001, status=2).stderr
    assert "No finding has the id" in site.run("mark", "--dismiss=abc", status=2).stderr
    assert "not a file of marks" in site.run("mark", "--import=mkdocs.yml", status=2).stderr
    assert not site.reviews.exists()
    inside = Reviewed(site.folder, FILES, reviews="projects/-home-dev-shop/memory/reviews")
    assert "lies in the source" in inside.run("mark", "port", "ok", status=2).stderr


def test_a_dismissed_finding_is_not_raised_again_in_other_words(site):
    site.answer("review", findings=[CONFLICT])
    site.run("mark", "--dismiss", site.findings()[0]["id"])
    again = finding("shop/new-port.md", "It moved in March", "shop/port.md", "The shop listens")
    assert "1 known already" in site.answer("review", findings=[again]).stdout
    assert site.findings() == []


def test_options_turn_an_agents_findings_off(site):
    site.answer("review", findings=[CONFLICT])
    for checks in ({"disable": ["conflict"]}, {"silence": {"conflict": ["shop/new-port.md"]}}):
        assert Reviewed(site.folder, FILES, checks=checks).findings() == []


def test_without_the_option_the_state_folder_keeps_them(tmp_path, home):
    site = Reviewed(tmp_path, FILES, reviews=None)
    assert "kept on this machine" in site.run("mark", "port", "wrong").stdout
    assert len(site.findings()) == 1 and not site.reviews.exists()
    assert list(home.rglob("port-*.json"))


def test_a_damaged_file_is_named_and_passed_over(site):
    site.answer("review", findings=[CONFLICT])
    (good,) = site.reviews.rglob("findings/*.json")
    record = json.loads(good.read_text())
    bad = {
        "cut.json": good.read_text()[:80],
        "newer.json": json.dumps({"version": 2}),
        "odd.json": json.dumps(record | {"rule": "<script>"}),
        "deep.json": "[" * 100_000,
    }
    write(good.parent, bad)
    (good.parent / "link.json").symlink_to(site.folder / "mkdocs.yml")
    good.write_bytes(good.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    said = site.run("check", status=1).stderr, build(site.folder, **site.options).log
    assert all(f"findings/{name}: it " in text for name in (*bad, "link.json") for text in said)
    assert "newer.json: it has format version 2. Upgrade" in said[0]
    site.answer("review", findings=[])
    assert len(site.findings()) == 1 and len(list(good.parent.iterdir())) == 6


def test_two_peoples_runs_merge_without_a_conflict(site, tmp_path):
    def run(one, by):
        one.answer("review", findings=[finding("shop/port.md", "The shop listens", why=f"{by}.")])
        one.answer("describe", abstracts=[abstract("shop/port.md", "A long summary. " * 20)])
        one.run("mark", "port", "wrong", "--note", "The same long note. " * 20, "--by", by)
        commit(one.folder)

    run(site, "Al")
    write(site.memory, {"port.md": "The shop listens on port 7070."})
    commit(site.folder)
    shutil.copytree(site.folder, tmp_path / "clone")
    clone = Reviewed(tmp_path / "clone", {})
    run(site, "Ann")
    run(clone, "Bo")
    git(site.folder, "pull", "--no-rebase", "--no-edit", clone.folder, "main")
    assert [one["rule"] for one in site.findings()] == ["marked-wrong", "conflict"]


def test_clones_of_other_names_share_a_repositorys_records(tmp_path):
    for name in ("shop", "shop-main"):
        root = write(tmp_path / name, {".claude/memory/port.md": "Port 8080."})
        git(root, "init")
        git(root, "remote", "add", "origin", "https://example.test/acme/shop.git")
    first = Reviewed(tmp_path / "shop", {}, sources=["."])
    first.run("mark", "port", "wrong")
    shutil.copytree(first.reviews, tmp_path / "shop-main/reviews")
    second = Reviewed(tmp_path / "shop-main", {}, sources=["."])
    second.answer("review", findings=[])
    assert len(second.findings()) == 1


def test_a_reviews_folder_under_docs_is_not_published(tmp_path):
    site = Reviewed(tmp_path, FILES, reviews="docs/reviews")
    site.run("mark", "port", "wrong")
    assert build(tmp_path, **site.options).holding('padding": ') == []


def test_serve_follows_the_reviews_folder(site):
    with serving(site.folder) as server:
        assert "Marked wrong" not in server.get("memory/projects/shop/port/")
        site.run("mark", "port", "wrong")
        eventually(lambda: "Marked wrong" in server.get("memory/projects/shop/port/"))
        site.run("mark", "port", "ok")
        eventually(lambda: "Confirmed" in server.get("memory/projects/shop/port/"))


def test_a_verdict_outlasts_another_way_of_saving_the_same_text(tmp_path):
    site = Reviewed(tmp_path, {"a.md": "The caf\u00e9\nis open.\n"})
    site.run("mark", "a", "wrong")
    write(site.memory, {"a.md": "The cafe\u0301 is\r\nopen.\r\n".encode("utf-16")})
    assert [one["rule"] for one in site.findings()] == ["marked-wrong"]
