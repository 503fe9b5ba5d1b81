"""The fields of a memory repeat neither the secret of another, nor a withheld name."""

import pytest
from support.site import note, write_memory
from support.views import by_file, view_of

from mkdocs_agent_memory.core.text import MASKED, WITHHELD

NUMBER, WORD = "4839201756", "Harbour2931"
SECRETS = note(f"The database password: {NUMBER}\n\nThe admin password: {WORD}")


def repeating(tmp_path, text):
    write_memory(tmp_path, {"logins.md": SECRETS, "other.md": text})
    return by_file(view_of(tmp_path / "projects"))["other.md"]


def test_a_number_is_masked_and_any_other_stays_a_number(tmp_path):
    text = note(
        login=NUMBER, tags=f"[{NUMBER}, 7]", db=f"{{login: {NUMBER}}}", port=5432, on="true"
    )
    memory = repeating(tmp_path, text)
    assert memory.extra == {
        "login": MASKED,
        "tags": [MASKED, 7],
        "db": {"login": MASKED},
        "port": 5432,
        "on": True,
    }
    assert memory.tags == ("7",)


def test_a_type_is_masked_before_it_loses_its_capitals(tmp_path):
    memory = repeating(tmp_path, note(type=WORD))
    assert memory.type == memory.address.type == MASKED


@pytest.mark.parametrize("line", [f"{WORD}: a\n{WORD}: b", f"{WORD}: a: b"])
def test_a_key_is_masked_in_its_problem(tmp_path, line):
    (problem,) = repeating(tmp_path, f"---\nname: other\n{line}\n---\nText.").problems
    assert f"`{MASKED}`" in problem.message


def test_neither_a_type_nor_a_number_names_a_withheld_file(tmp_path):
    private = note(private="true")
    other = note(type='"[[salary-talks]]"', related="[202603011200, 7]")
    files = {"salary-talks.md": private, "202603011200.md": private, "other.md": other}
    write_memory(tmp_path, files)
    memory = by_file(view_of(tmp_path / "projects"))["other.md"]
    assert (memory.type, memory.extra) == (WITHHELD, {"related": [WITHHELD, 7]})
