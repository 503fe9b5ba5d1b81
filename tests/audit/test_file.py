"""The audit file: what stops a build, and how two people's answers merge."""

import hashlib

import pytest
from support.secrets import Secrets
from support.site import commit, configure, git, run, write
from support.terminal import answer

SUSPECT = Secrets(1).password()
VERSION_1 = """\
version 1
approve value aca704fe7f6fe65c76f2a4baeb7a063e  # e-mail address
approve domain acme.test
approve range 10.0.0.0/8
mask places bb4f7fad8e37  # e-mail address
publish project 3125523ec6e9 ce025635c2f2  # shop
withhold project 50b0519070fc edb0fb7e1865 26b32742e299 e0cd764ab20a
"""


@pytest.mark.parametrize("spell", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") * 2])
def test_version_1_keeps_its_meaning(site, spell):
    site.write({"a.md": "To ann@one.test, cy@acme.test at 10.1.2.3.\nNot boss@acme.test please."})
    site.write({"a.md": "Interviews."}, "-home-dev-jobs")
    site.file.write_bytes(spell(VERSION_1).encode())
    out = site.published()
    assert "To ann@one.test, cy@acme.test at 10.1.2.3." in out
    assert "boss@" not in out and "Interviews" not in out
    assert site.pending() == site.pending(projects=True) == []


def test_version_1_opens_with_the_word_lengths_that_it_stored(site):
    site.write({"a.md": "One two three four five six seven."}, "-home-dev-new")
    site.file.write_text("version 1\nwithhold project 03848d8cb2f7\n")
    assert "seven" not in site.published()
    site.approve(*site.pending(projects=True))
    assert "seven" in site.published()
    assert site.file.read_text().startswith("version 1\nwithhold project 03848d8cb2f7\nversion 2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "is missing"),
        (b"\xff\xfe\x00", "not UTF-8"),
        (f"version 1\napprove value {SUSPECT}\n".encode(), "line 2 is not an answer"),
        (b"version 1\nwithhold project 0123", "line 2 is not an answer"),
        (b"approve domain acme.test\n", "`version` line is missing"),
        (b"version 1\n<<<<<<< HEAD\n", "merge conflict on line 2"),
        (b"version 1\nversion 3\nnew thing\n", "Upgrade"),
    ],
)
def test_a_missing_or_damaged_file_stops_everything(site, content, cause):
    memory = site.write({"a.md": "Text."})
    site.file.write_bytes(content) if content else site.file.unlink()
    commands = [("export", "--format", "notes"), ("collect", "team", memory, "--author", "Ann")]
    for arguments in [*commands, *([("audit",)] if content else [])]:
        said = site.run(*arguments, status=2).output
        assert cause in said and "audit.txt" in said and SUSPECT not in said
    assert not (site.folder / "team").exists()


def test_a_missing_file_stops_a_build_until_an_answer_makes_it(site):
    site.write({"a.md": "Text."})
    site.file.unlink()
    assert "audit.txt is missing" in run("mkdocs", "build", cwd=site.folder, status=1).stderr
    site.approve(*site.pending(projects=True))
    assert "Text." in site.published()


def test_the_file_holds_no_plain_hash_and_keeps_comments(site):
    site.write({"a.md": f"The demo has {SUSPECT} today."})
    site.file.write_text("# Ours\nversion 1")
    (item,) = site.pending()
    site.approve(item, item), site.approve(item)
    stored = site.file.read_text()
    assert stored.startswith("# Ours\nversion 1\napprove value ") and stored.count("\n") == 3
    assert hashlib.sha256(SUSPECT.encode()).hexdigest()[:12] not in stored


@pytest.mark.parametrize("name", ["audit.txt", "rules/our answers [1].txt"])
def test_two_people_merge_without_conflict_and_no_wins(site, name):
    site.write({"a.md": "Ask ann@one.test.\nOr bob@two.test.\nOr cy@three.test."})
    site.write({"a.md": "Interviews."}, "-home-dev-jobs")
    site.write({"b.md": "Also ann@one.test."}, "-home-dev-web")
    configure(site.folder, audit=name)
    write(site.folder, {name: ""})
    commit(site.folder)
    git(site.folder, "branch", "bob")
    answer("ayys", site.folder)
    commit(site.folder)
    git(site.folder, "switch", "bob")
    answer("nyynsy", site.folder)
    commit(site.folder, author="Bob")
    git(site.folder, "merge", "--no-edit", "-")

    out = site.published()
    assert "bob@two.test" in out and "cy@three.test" in out
    assert "ann@one.test" not in out and "Interviews" not in out
    assert site.pending() == []
