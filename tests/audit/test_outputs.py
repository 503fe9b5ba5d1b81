"""What the answers do to a build, an export and the summary."""

import json

import pytest
from support.secrets import Secrets
from support.site import build, command, commit, configure, holding, note, write, write_memory

SUSPECT, OTHER_SUSPECT = Secrets(1).password(), Secrets(2).password()
TOKEN = Secrets(1).make("github")
DETAILS = ("quokka@wombat.test", "172.20.31.47", "7946 0958", "4155550134", "numbat@wombat.test")
TEXT = (
    "# Mail quokka@wombat.test\n\n[Write](mailto:quokka@wombat.test) or <quokka@wombat.test>.\n"
    "See http://172.20.31.47:8080/ and `ssh 172.20.31.47`. Call +44 20 7946 0958.\n"
    f"The demo has {SUSPECT} today.\nIt is 4155550134 at night.\n"
)
OPTIONS = {"sources": ["repo"], "audit": "audit.txt", "history": {"publish_diffs": True}}


def repository(folder):
    memory = folder / "repo/.claude/memory"
    keys = {"description": "On 172.20.31.47", "phone": 4155550134, "tags": "[quokka@wombat.test]"}
    write(memory, {"a.md": note(TEXT + f"Once {SUSPECT} on 172.20.31.47.", **keys)})
    commit(folder / "repo")
    write(memory, {"a.md": note(TEXT, **keys), "host 172.20.31.47.md": "Text."})
    write(memory, {"MEMORY.md": "- [Ask quokka@wombat.test](a.md) — on 172.20.31.47\n"})
    write(folder, {"repo/CLAUDE.md": f"Tell numbat@wombat.test.\nUse {TOKEN}\n"})
    commit(folder / "repo")


def test_details_are_in_no_output_until_they_are_approved(site):
    repository(site.folder)
    config = {"site_url": "https://example.test/"}
    built = build(site.folder, config=config, **OPTIONS)
    site.run("export", "--format", "markdown", "--out", "tree")
    site.run("collect", "team", "repo", "--author", "Ann")
    listed = site.run("audit", status=1).output + json.dumps(site.pending())
    for value in (*DETAILS, SUSPECT, "quokka", "172-20-31-47"):
        for folder in ("site", "tree", "team"):
            assert holding(site.folder / folder, value) == [], value
        assert value not in site.published() + built.log + listed
    assert "Masked until approved: 1 possible password, 2 e-mail addresses, 1 IP" in built.log

    site.approve(*site.pending(), *site.pending(projects=True))
    built = build(site.folder, config=config, **OPTIONS)
    assert all(built.holding(value) for value in (*DETAILS, SUSPECT))
    assert built.holding(f"Once {SUSPECT}") and built.holding(TOKEN) == []
    assert "agent-memory audit" not in built.log


def test_each_value_comes_once_with_all_its_places(site):
    repository(site.folder)
    configure(site.folder, **OPTIONS)
    (address,) = (item for item in site.pending() if item["kind"] == "IP address")
    assert list(address) == ["id", "kind", "places"]
    assert {(place["project"], place["file"], place["line"]) for place in address["places"]} == {
        ("repo", "MEMORY.md", 1),
        ("repo", "a.md", 2),
        ("repo", "a.md", 10),
        ("repo", "host ‹masked›.md", 1),
    }


def test_a_repeat_is_a_place_and_is_approved_with_its_value(site):
    site.write({"a.md": note("So 4155550134.", description="4155550134"), "b.md": "Text."})
    site.write({"user_me.md": "My phone: 4155550134"})
    site.approve_projects()
    (item,) = site.pending()
    assert [(place["file"], place["line"]) for place in item["places"]] == [
        ("a.md", 2),
        ("a.md", 5),
    ]
    assert "4155550134" not in site.published()
    site.approve(item)
    assert "So 4155550134." in site.published()


def test_an_approval_is_of_the_value_and_not_of_its_place(site):
    site.write({"a.md": f"The demo has {SUSPECT} today."})
    site.approve(*site.pending(), *site.pending(projects=True))
    site.write({"a.md": f"The demo has {OTHER_SUSPECT} today.", "b.md": f"Was {SUSPECT} once."})
    assert SUSPECT in site.published() and OTHER_SUSPECT not in site.published()
    assert [item["places"][0]["file"] for item in site.pending()] == ["a.md"]


def test_a_certain_secret_cannot_be_approved_anywhere(site):
    site.write({"a.md": f"The demo has {SUSPECT} today."})
    site.approve(*site.pending(), *site.pending(projects=True))
    assert SUSPECT in site.published()
    site.write({"b.md": f"DB_PASSWORD={SUSPECT}\n{TOKEN}"}, "-home-dev-web")
    assert SUSPECT not in site.published()
    site.file.write_text("")
    assert site.pending() == []


def test_an_unknown_id_saves_nothing(site):
    site.write({"a.md": "ann@one.test"})
    arguments = ("--approve", site.pending()[0]["id"], "--approve", "0123456789ab")
    assert "Nothing has the id '0123456789ab'" in site.run("audit", *arguments, status=2).output
    assert site.file.read_text() == ""


def test_nothing_is_asked_of_text_that_does_not_go_out(site):
    index = "- [Me](user_me.md) — me@home.test\n- [A](a.md)\n"
    site.write({"MEMORY.md": index, "user_me.md": "me@home.test", "a.md": "In /home/a@b.test/x"})
    site.write({"b.md": "On 10.1.2.3"})
    configure(site.folder, audit="audit.txt", mask={"ip_addresses": True})
    assert site.pending() == []
    site.approve_projects()
    assert "10.1.2.3" not in site.published() and "In ~/x" in site.published()


def test_without_the_option_details_are_masked_and_counted(site):
    site.write({"a.md": f"ann@one.test, Ann%40one.test, 10.1.2.3 and {SUSPECT} today."})
    configure(site.folder)
    done = site.run("export", "--format", "notes")
    assert not any(value in done.stdout for value in ("one.test", "10.1.2.3", SUSPECT))
    assert "until approved: 1 possible password, 1 e-mail address, 1 IP address." in done.stderr
    assert "`agent-memory audit`" in done.stderr
    assert "Add `audit: audit.txt`" in site.run("audit", status=2).output
    (site.folder / "mkdocs.yml").unlink()
    assert "agent-memory init" in site.run("audit", "projects", status=2).output


@pytest.mark.parametrize("audit", [None, "audit.txt"])
def test_an_explicit_false_publishes_its_kind_alone(site, audit):
    site.write({"a.md": "ann@one.test at 10.1.2.3 or 10.4.5.6, on +44 20 7946 0958"})
    mask = {"emails": False, "allow": ["10.4.5.6"]}
    configure(site.folder, audit=audit, include=["shop"], mask=mask)
    assert "ann@one.test at ‹masked› or 10.4.5.6, on ‹masked›" in site.texts()
    if audit:
        assert [item["kind"] for item in site.pending()] == ["IP address", "phone number"]
        site.run("audit", "--revoke", "ann@one.test", status=1)
        assert "ann@" not in site.published()


def test_a_name_in_the_frontmatter_waits_and_a_session_never_goes(site):
    keys = {"written_by": "Zoe Quill <zoe@one.test>", "source_session": "zq1", "sessionRef": "zq2"}
    site.write({"a.md": note(**keys, created_by="Claude", session_timeout="zqkept")})
    site.approve_projects()
    built = build(site.folder, audit="audit.txt")
    assert [built.holding(word) for word in ("Quill", "zoe@", "zq1", "zq2")] == [[]] * 4
    assert built.holding("zqkept") and "Claude" in built.memory("a.md").text
    site.approve(*(item for item in site.pending() if item["kind"] == "name"))
    built = build(site.folder, audit="audit.txt")
    assert built.holding("Zoe Quill") and built.holding("zoe@") == []


@pytest.mark.parametrize("value", [None, "", True, ["a"]])
def test_a_wrong_option_is_refused(site, value):
    plugins = [{"agent-memory": {"audit": value}}]
    site.folder.joinpath("mkdocs.yml").write_text(json.dumps({"plugins": plugins}))
    assert "'audit'" in site.run("list", status=2).output


def test_a_site_does_not_say_where_secrets_are(tmp_path):
    write_memory(tmp_path, {"keys.md": f"Use {TOKEN}", "b.md": "[[nowhere]]"})
    write(tmp_path, {"docs/answers.txt": ""})
    built = build(tmp_path, audit="docs/answers.txt", include=["shop"])
    for word in ("What goes out", "GitHub token", 'data-rule="secret"', "answers.txt"):
        assert built.holding(word) == [], word
    found = command("search", "masked", "--site", "site", "--format", "json", cwd=tmp_path)
    assert json.loads(found.stdout)["hits"] == []
    assert "1 error" in built.log
    assert "keys.md" in command("check", cwd=tmp_path, status=1).stdout
