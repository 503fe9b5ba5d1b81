"""The audit, through a real terminal."""

import shutil
import termios

import pytest
from support.agent import Agent
from support.secrets import Secrets
from support.site import build, commit, configure, git, note, write
from support.terminal import answer, terminal

SUSPECT, OTHER_SUSPECT = Secrets(1).password(), Secrets(2).password()
TOKEN = Secrets(1).make("github")
JOBS = "-home-dev-jobs"
LETTER = "Write to the recruiter on Monday about the second interview at the bank."


def test_a_first_audit_from_start_to_end(site):
    site.write({"offer.md": note("Call +44 20 7946 0958.", name="The offer from Initech")}, JOBS)
    site.write(
        {
            "demo.md": f"The demo is at {SUSPECT} and pushes with {TOKEN} daily.",
            "hosts.md": "Use 10.1.2.3, then 10.9.8.7.\n\nNot 93.184.216.34.",
            "people.md": "Ask ann@acme.test.\nOr bob@acme.test.\nOr Ann@Acme.test again.",
            "phone.md": "Reach her on +1 415 555 0134.",
            "user_me.md": note("I am me@home.test.", type="user"),
            "z.md": "<!-- private -->\ncy@home.test\n<!-- /private -->\nSee <!-- di@home.test -->",
        }
    )
    jobs, shop, suspect, email, private, public, phone, end = answer("nyndrny", site.folder)
    assert "To review: 2 projects, 1 possible password, 2 e-mail addresses, 3 IP" in jobs
    assert "jobs: 1 memory, 2 words" in jobs and "The offer from Initech" in jobs
    assert "shop: 5 memories" in shop
    assert f"The demo is at {SUSPECT} and pushes with ‹masked› daily." in suspect
    assert "shop/people.md:1" in email and "Also in shop/people.md:3" in email
    assert "[r] approve all of 10.0.0.0/8: 2 now" in private
    assert "Not 93.184.216.34." in public and "[r]" not in public
    assert "Phone number (1 left)" in phone and "+1 415 555 0134" in phone
    assert "Withheld: jobs" in end and "Nothing is pending" in end

    out, stored = site.published(), site.file.read_text()
    for value in ("ann@acme.test", "bob@acme.test", "10.1.2.3", "10.9.8.7", "555 0134"):
        assert value in out and value not in stored
    for value in (SUSPECT, TOKEN, "93.184", "Initech", "jobs"):
        assert value not in out + stored
    assert "Nothing is pending" in answer("", site.folder)[0]

    site.write({"new.md": "Ask cy@acme.test at 10.4.4.4, or eve@other.test."})
    new, _ = answer("n", site.folder)
    assert "To review: 1 e-mail address." in new
    assert "Ask cy@acme.test at 10.4.4.4, or \\u2039masked" in site.published()


@pytest.mark.parametrize("stop", ["q", "\x03", "kill"])
def test_stopping_half_way_loses_nothing(site, stop):
    site.write({"a.md": "Ask ann@one.test.\nOr bob@two.test."})
    with terminal("audit", cwd=site.folder) as tty:
        tty.read(), tty.press("y"), tty.press("y")
        if stop != "kill":
            assert "Pending: 1 e-mail address." in tty.press(stop)
            assert tty.status == 1 and tty.modes() & termios.ECHO
    assert [item["places"][0]["line"] for item in site.pending()] == [2]
    assert "ann@one.test" in site.published()
    assert "merge=union" in (site.folder / ".gitattributes").read_text()


def test_skip_undo_and_a_whole_kind(site):
    site.write({"a.md": f"One {SUSPECT} here.\nTwo {OTHER_SUSPECT} there.\na@one.test b@two.test"})
    screens = answer("sauuymYs", site.folder)
    assert f"left): {SUSPECT}" in screens[3] and "Project" in screens[4]
    assert "Pending: 1 e-mail address." in screens[-1]
    out = site.published()
    assert "a@one.test" in out
    assert not any(value in out for value in (SUSPECT, OTHER_SUSPECT, "b@two.test"))


def test_approving_a_kind_leaves_later_values_to_be_asked(site):
    site.write({"a.md": "a@one.test b@two.test"})
    answer("ya", site.folder)
    site.write({"b.md": "c@one.test"})
    assert "b@two.test" in site.published() and len(site.pending()) == 1


def test_a_domain_with_a_refused_address_gets_no_rule(site):
    site.write({"a.md": "The boss is boss@acme.test.\nAnn is ann@acme.test."})
    assert "[d] approve the 1 left in acme.test" in answer("ynd", site.folder)[2]
    site.write({"a.md": "Reworded: boss@acme.test.\nAnn is ann@acme.test."})
    assert "ann@acme.test" in site.published() and "boss@" not in site.published()


def test_what_is_kept_masked_is_not_asked_again_and_leaves_no_trace(site):
    stored = []
    for suspect in (SUSPECT, OTHER_SUSPECT):
        site.file.write_text("")
        site.write({"a.md": f"The demo has {suspect} today, and x{suspect}.md too."})
        ids = [item["id"] for item in site.pending()]
        answer("y" + "n" * len(ids), site.folder)
        stored.append((ids, site.file.read_text()))
    assert stored[0] == stored[1]
    site.write({"a.md": f"# New\n\nLines.\n\nThe demo has {suspect} today, and x{suspect}.md too."})
    assert site.pending() == []
    site.approve({"id": ids[0]})
    assert f"has {suspect} today" in site.published()


def test_memory_cannot_steer_the_terminal_and_other_keys_do_nothing(site):
    site.write({"a.md": "# Title \x1b[2J\n\n\x1b]0;x\x07 ann@one.test\n" + LETTER * 9})
    with terminal("audit", cwd=site.folder) as tty:
        tty.read()
        assert "E-mail address" in tty.press("y\r")
        tty.send("\x1b[A")
        assert b"\x1b[2J" not in tty.raw and b"\x1b]" not in tty.raw
    assert len(site.pending()) == 1


def test_a_refused_project_stays_withheld_wherever_it_goes(site):
    folder = site.write({"letter.md": LETTER}, JOBS).parent
    site.write({"a.md": "Text."})
    answer("ny", site.folder)
    for slug in ("-home-dev-old-jobs", "-mnt-disk-career"):
        folder = folder.rename(folder.with_name(slug))
        assert "recruiter" not in site.published()
        assert len(site.pending(projects=True)) == 1
    answer("y", site.folder)
    assert "recruiter" in site.published()


def test_a_refused_repository_loses_its_instructions_and_its_past(site):
    repository = write(
        site.folder / "jobs",
        {
            "CLAUDE.md": "Tell no recruiter.",
            ".claude/memory/a.md": LETTER,
            ".claude/memory/b.md": "B",
        },
    )
    commit(repository)
    git(repository, "remote", "add", "origin", "https://example.test/ann/private.git")
    (repository / ".claude/memory/a.md").unlink()
    commit(repository)
    configure(site.folder, sources=["jobs"], audit="audit.txt")
    site.run("audit", "--revoke", "jobs")
    (end,) = answer("", site.folder)

    shutil.move(repository, site.folder / "wallaby")
    options = {"audit": "audit.txt", "history": {"publish_diffs": True}}
    built = build(site.folder, sources=["wallaby"], **options)
    assert built.holding("recruiter") == built.holding("wallaby") == []
    assert "for the audit" in built.log and site.pending(projects=True) == []

    options["sources"] = ["jobs"]
    shutil.move(site.folder / "wallaby", repository)
    configure(site.folder, **options)
    site.approve({"id": end.split("--approve ")[1].split()[0]})
    assert build(site.folder, **options).holding("Tell no recruiter")


def test_the_agent_reads_only_what_was_chosen_first_and_its_reason_is_shown(site, home):
    site.write({"offer.md": "zqrefused"}, JOBS)
    site.write({"pay.md": "Bo earns 91000 a year."})
    flagged = {"file": "shop/pay.md", "quote": "Bo earns 91000", "why": "It is about pay."}
    agent = Agent(home / "agent", {"sensitive": [flagged]})
    with terminal("audit", agent.flag, cwd=site.folder) as tty:
        *_, passage, end = tty.read(), *map(tty.press, "nyn")
    assert len(agent.prompts) == 1 and "zqrefused" not in agent.prompts[0]
    assert "Sensitive passage" in passage and "It is about pay." in passage
    assert "Nothing is pending" in end and "91000" not in site.published()
