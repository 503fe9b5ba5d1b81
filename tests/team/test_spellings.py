"""The handbook takes two spellings of a name for one person."""

from support.agent import Reviewed
from support.site import build, note

SHOP = "memory/projects/shop/"
REMOTE = "https://example.test/acme/shop.git"


def test_one_author_on_two_machines_is_not_two_who_learned_the_same(laptop, team):
    lesson = note("Run the database migrations before the smoke tests start.", type="feedback")
    for user, author in (("first", "Ann"), ("second", "ANN."), ("third", "Bo")):
        one = laptop(user, author)
        one.project("shop", {"order.md": lesson}, REMOTE)
        one.collect()
    rows = build(team.parent, sources=["team"]).page(SHOP).select(".am-rules .am-row__facts span")
    assert [row.text.lower().replace(".", "") for row in rows] == ["ann, bo", "ann"]


def test_one_person_confirms_a_rule_only_once(tmp_path):
    rules = {"a.md": note("Squash.", type="feedback"), "b.md": note("Tag.", type="feedback")}
    site = Reviewed(tmp_path, rules)
    for name, by in (("a", "Bo"), ("a", "BO."), ("a", "bo"), ("b", "Bo"), ("b", "Cy")):
        site.run("mark", name, "ok", "--by", by)
    lines = build(tmp_path, **site.options).page(SHOP).select(".am-rules li p")
    assert [line.text for line in lines] == ["Tag.", "Squash."]
