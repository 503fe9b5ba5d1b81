"""An agent's finding hides a rule only if it quotes the opening. Otherwise it flags the rule."""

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


@pytest.mark.parametrize(
    ("text", "is_folded"),
    [
        (note("First.\n\nSecond.", description="The move is planned"), True),
        ("# The move is planned\n\nFirst.\n\nSecond.", True),
        ("# Move\n\n## State\n\nFirst,\nand the move is planned.\n\nSecond.", True),
        ("- The move is planned.\n- Second.", True),
        ("- First.\n- The move is planned.", False),
        (note("# Move\n\nFirst.\n\nThe move is planned.", description="Facts"), False),
    ],
)
def test_only_a_finding_on_the_opening_folds_a_memory_away(tmp_path, text, is_folded):
    site = Reviewed(tmp_path, {"move.md": text, "ci.md": "We have moved to Actions."})
    found = finding("shop/move.md", "is planned", "shop/ci.md", "have moved", rule="closed-work")
    site.answer("review", findings=[found])
    page = build(tmp_path, **site.options).page(SHOP)
    assert page.select_one(".am-flag").text == "may be finished"
    assert bool(page.select(".am-over")) is is_folded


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
        "Lint before you push.\n\nDo it with flake8.", "with flake8", "Use ruff.", "Use ruff"
    )
    assert "Lint before you push" in old and "disputed" in old and "disputed" not in new


def test_recall_leaves_out_a_rule_that_is_itself_superseded(recalled):
    (new,) = recalled("Lint with flake8.\n\nAlways.", "with flake8", "Use ruff.", "Use ruff")
    assert "Use ruff" in new


def test_a_rule_shares_no_line_with_the_near_copy_that_supersedes_it(recalled):
    lesson = "Run the database migrations before the smoke tests start.\n\nDo so with %s."
    old, new = recalled(lesson % "make", "with make", lesson % "just", "with just")
    assert "(Ann, " in old and "disputed" in old and "(Bo, " in new and "disputed" not in new
