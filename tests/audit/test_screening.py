"""`agent-memory audit --agent`: a flagged passage holds its file until a person answers."""

import json
import re
from pathlib import Path

import pytest
from support.agent import Agent, Reviewed, abstract
from support.site import build, command, everything_in, holding, note, write, write_memory

PAY = "Bo earns zq91000 and is unhappy"
FILES = {
    "MEMORY.md": "- [Team](team.md) — zqhook\n- [Build](build.md)\n",
    "team.md": note(f"Who does what.\n\nNote that {PAY} about it. Ask bo@one.test."),
    "build.md": note("Run make.", description="The vault opens with zqplumtree"),
    "me.md": note("zqprivate", private="true"),
}
FLAGGED = {"file": "shop/team.md", "quote": f"{PAY} about it. Ask ‹masked›", "why": "It is zqpay."}


@pytest.fixture
def site(tmp_path):
    site = Reviewed(
        tmp_path / "site", FILES, audit="audit.txt", sources=["projects/-home-dev-shop"]
    )
    write(site.folder, {"audit.txt": ""})
    return site


def passages(site):
    pending = json.loads(site.run("audit", "--format=json", status=1).stdout)["pending"]
    return [one for one in pending if one["kind"] == "sensitive passage"]


def published(site):
    return build(site.folder, **site.options).files()


def test_a_flagged_passage_holds_its_file_everywhere_until_it_is_approved(
    site, tmp_path, monkeypatch
):
    missed = {"file": "shop/build.md", "quote": "zqplumtree", "why": "A password."}
    made_up = {"file": "shop/team.md", "quote": "Never said.", "why": ""}
    agent = Agent(tmp_path / "agent", {"sensitive": [FLAGGED, missed, made_up]})
    assert "audit --agent claude" in site.run("audit", status=1).stderr
    done = site.run("audit", agent.flag, status=1)
    assert "flagged 2 passages. Dropped 1" in done.stderr and "zq" not in done.stdout + done.stderr
    assert PAY in agent.prompts[0] and "zqprivate" not in agent.prompts[0]
    places = [(at["file"], at["line"]) for one in passages(site) for at in one["places"]]
    assert places == [("team.md", 3), ("build.md", 1)]
    committed = everything_in(site.reviews) + (site.folder / "audit.txt").read_bytes()
    assert b"zq" not in committed and b"team" not in committed

    monkeypatch.setenv("HOME", str(write(tmp_path / "ci", {"empty": ""})))
    built = build(site.folder, **site.options)
    assert (
        holding(built.mount, "zq9")
        + holding(built.mount, "zqplum")
        + holding(built.mount, "zqhook")
        == []
        and "Held back 2 files for a sensitive passage" in built.log
    )
    site.run("audit", agent.flag, status=1)
    assert len(agent.calls) == 1
    site.run("audit", "--approve", passages(site)[0]["id"], status=1)
    assert published(site) == {"team.md"}


@pytest.mark.parametrize(
    ("files", "is_held"),
    [
        ({"team.md": f"New start.\n\nNote that\n{PAY}\nabout it. Ask"}, True),
        ({"team.md": "Text.", "copy.md": f"{PAY} about it. Ask"}, False),
        ({"team.md": "Who does what."}, False),
        ({"team.md": f"Who. <!-- private -->{PAY} about it. Ask<!-- /private -->"}, False),
    ],
    ids=["edited elsewhere", "moved", "removed", "made private"],
)
def test_the_hold_follows_the_passage(site, files, is_held):
    site.answer("audit", sensitive=[FLAGGED], status=1)
    write(site.memory, files)
    assert published(site) == ({"build.md"} if is_held else {"build.md", "team.md"})


def test_only_new_texts_of_projects_that_may_go_out_are_sent(tmp_path):
    site = Reviewed(tmp_path, FILES, audit="audit.txt")
    write_memory(tmp_path, {"a.md": "zqrefused"}, "-home-dev-blog")
    site.run("audit", "--revoke=blog", status=1)
    prompt = site.run("audit", "--format=prompt").stdout
    assert PAY in prompt and "zqrefused" not in prompt
    site.answer("audit", sensitive=[], status=1)
    write(site.memory, {"new.md": "Fresh."})
    prompt = site.run("audit", "--format=prompt").stdout
    assert "Fresh." in prompt and PAY not in prompt


def test_in_a_teams_clone_own_memory_is_held_from_collect_by_a_salted_key(
    tmp_path, home, monkeypatch
):
    def screen():
        write_memory(Path.home() / ".claude", {"team.md": FILES["team.md"], "ok.md": "Fine."})
        command("audit", agent.flag, cwd=tmp_path / "clone", status=1)
        return set(re.findall("hold passage .*", (tmp_path / "clone/audit.txt").read_text()))

    agent = Agent(tmp_path / "agent", {"sensitive": [FLAGGED]})
    command("init", "clone", "--ci=github", cwd=tmp_path)
    first = screen()
    command("collect", "team", "--author=Ann", "--all-projects", cwd=tmp_path / "clone")
    assert b"zq" not in everything_in(tmp_path / "clone") and b"fine." in everything_in(
        tmp_path / "clone"
    )
    monkeypatch.setenv("HOME", str(tmp_path / "colleague"))
    assert len(first) == 1 and len(screen()) == 2


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (note("Text.", name="Cy earns zq5"), "Cy earns zq5"),
        (note("Text.", tags="[bo-has-zqflu]"), "bo-has-zqflu"),
        ("---\nmetadata:\n  pay: 91000\n---\nText.", "pay: 91000"),
        ("Bo\u2019s pay is **zq91000** \u2014 too low.", "Bo's pay is zq91000 - too low"),
    ],
    ids=["name", "tag", "nested number", "other marks"],
)
def test_a_passage_is_found_in_any_field_and_by_its_words(site, text, quote):
    site.answer("audit", sensitive=[], status=1)
    write(site.memory, {"new.md": "Text."})
    site.answer("audit", sensitive=[], status=1)
    write(site.memory, {"new.md": text})
    assert "shop/new.md" in site.run("audit", "--format=prompt").stdout
    site.answer("audit", sensitive=[{"file": "shop/new.md", "quote": quote}], status=1)
    assert published(site) == {"build.md", "team.md"}


def test_a_file_whose_passage_is_not_found_is_named(site):
    done = site.answer("audit", sensitive=[{**FLAGGED, "quote": "Bo earns a lot"}], status=1)
    assert "Read these files yourself: shop/team.md." in done.stderr


def test_the_abstract_of_a_flagged_file_leaves_the_reviews_folder(site):
    site.answer("describe", abstracts=[abstract("shop/team.md", PAY)])
    assert "zq91000" in site.stored()
    site.answer("audit", sensitive=[FLAGGED], status=1)
    assert "zq" not in site.stored()


def test_a_passage_that_is_collected_already_is_sent_once_and_held_for_everyone(
    tmp_path, home, monkeypatch
):
    clone, agent = tmp_path / "clone", Agent(tmp_path / "agent", {"sensitive": [FLAGGED]})
    write_memory(Path.home() / ".claude", {"team.md": FILES["team.md"], "ok.md": "Fine."})
    command("init", "clone", "--ci=github", cwd=tmp_path)
    command("collect", "team", "--author=Ann", "--all-projects", cwd=clone)
    command("audit", agent.flag, cwd=clone, status=1)
    assert len(agent.calls) == 1
    monkeypatch.setenv("HOME", str(tmp_path / "ci"))
    command("build", cwd=clone)
    assert holding(clone / "site", "zq9") == [] and holding(clone / "site", "Fine")
