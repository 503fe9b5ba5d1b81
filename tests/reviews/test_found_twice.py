"""A conflict that both the code and an agent find."""

import json

import pytest
from support.agent import Reviewed, finding

TEXT = "Start the shop with the launcher script, from its own folder.\n\nIt listens on port %d.\n"
FILES = {"a.md": TEXT % 8080, "b.md": TEXT % 9090}
PORTS = [("shop/a.md", "port 8080"), ("shop/b.md", "port 9090")]


def conflicts(site):
    """The id of each. One that the code found has none."""
    report = json.loads(site.run("check", "--format=json", "--fail-on=never").stdout)
    return [one["id"] for one in report["findings"] if one["rule"] == "conflict"]


@pytest.mark.parametrize("sides", [PORTS, PORTS[::-1]])
def test_it_is_listed_once_and_the_codes_returns_if_the_agents_is_dismissed(tmp_path, sides):
    site = Reviewed(tmp_path, FILES)
    site.answer("review", findings=[finding(*sides[0], *sides[1])])
    (id_,) = conflicts(site)
    site.run("mark", "--dismiss", id_)
    assert conflicts(site) == [None]


@pytest.mark.parametrize("other", ["shop/a.md", "shop/b.md"])
def test_one_on_another_line_of_either_file_is_another_conflict(tmp_path, other):
    site = Reviewed(tmp_path, FILES)
    (port,) = (side for side in PORTS if side[0] != other)
    site.answer("review", findings=[finding(*port, other, "the launcher script")])
    assert len(conflicts(site)) == 2
