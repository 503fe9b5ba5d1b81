"""An agent's finding is about one passage, so it flags a rule and never hides it."""

import json

import pytest
from support.agent import Reviewed, finding
from support.site import build, command, configure, note, write

SHOP = "memory/projects/shop/"
REMOTE = "https://example.test/acme/shop.git"


@pytest.mark.parametrize(
    ("kind", "flag"), [("superseded", "may be superseded"), ("closed-work", "may be finished")]
)
def test_the_handbook_keeps_a_rule_of_which_one_passage_is_over(tmp_path, kind, flag):
    deploy = note("Never deploy on Fridays.\n\nThe move to Actions is planned.", type="feedback")
    site = Reviewed(tmp_path, {"deploy.md": deploy, "ci.md": "We have moved to Actions."})
    found = finding("shop/deploy.md", "is planned", "shop/ci.md", "have moved", rule=kind)
    site.answer("review", findings=[found])
    page = build(tmp_path, **site.options).page(SHOP)
    (row,) = page.select(".am-rules li")
    assert "Never deploy on Fridays." in row.text and row.select_one(".am-flag").text == flag
    assert not page.select(".am-over")


@pytest.fixture
def recalled(laptop, team):
    """The rules that a third person is told, once Bo's has superseded a passage of Ann's."""

    def recalled(old, old_quote, new, new_quote):
        for name, text in (("Ann", old), ("Bo", new)):
            one = laptop(name.lower(), name)
            one.project("shop", {"rule.md": note(text, type="feedback")}, REMOTE)
            one.collect()
        sides = "shop/by--ann/rule.md", old_quote, "shop/by--bo/rule.md", new_quote
        answer = json.dumps({"findings": [finding(*sides, rule="superseded")]})
        clone = write(team.parent, {"answer.json": answer})
        configure(clone, sources=["team"], reviews="reviews")
        command("review", "--answer=answer.json", cwd=clone)
        told = command("recall", one.home / "shop", "--source=team", cwd=clone).stdout
        return sorted(line for line in told.splitlines() if line.startswith("> "))

    return recalled


def test_recall_keeps_it_too_and_says_that_it_is_disputed(recalled):
    old, new = recalled(
        "Lint before you push, with flake8.", "with flake8", "Use ruff.", "Use ruff"
    )
    assert "Lint before you push" in old and "disputed" in old and "disputed" not in new


def test_a_rule_shares_no_line_with_the_near_copy_that_supersedes_it(recalled):
    lesson = "Run the database migrations before the smoke tests start, and do so with %s."
    new, old = recalled(lesson % "make", "with make", lesson % "just", "with just")
    assert "with just. (Bo, " in new and "with make. (Ann, " in old
