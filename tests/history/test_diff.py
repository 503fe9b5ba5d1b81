import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.history.diff import MAX_SHOWN, compare, diff

texts = st.lists(st.sampled_from(["a ", "bb ", "long ", "\n", ". ", "日 ", " "])).map("".join)


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("Use Python 3.11 here.", "Use Python 3.12 here.", ["3.11 ", "3.12 "]),
        ("Do retry it", "Do not retry it", ["not "]),
        ("one two\nthree four\n", "one\ntwo three five\n", ["four\n", "five\n"]),
        ("五秒待つ", "九秒待つ", ["五", "九"]),
    ],
)
def test_only_the_words_that_differ_are_marked(before, after, changed):
    assert [text for role, text in diff(before, after) if role != "same"] == changed


@given(texts, texts)
def test_both_texts_can_be_read_back(before, after):
    pieces = compare(before, after)
    assert "".join(text for role, text in pieces if role != "removed") == after
    old = "".join(text for role, text in pieces if role != "added")
    assert "".join(old.split()) == "".join(before.split())


def test_one_word_is_found_in_a_long_text():
    lines = [f"Line number {number}.\n" for number in range(10_000)]
    pieces = diff("".join(lines), "".join(lines).replace("number 5000", "figure 5000"))
    assert [piece.role for piece in pieces] == [
        *("skipped", "same", "removed", "added", "same", "skipped")
    ]


def test_a_hostile_pair_is_cut_and_still_shows_both_sides():
    pieces = diff("a b " * 50_000, "b b a " * 30_000)
    assert sum(len(piece.text) for piece in pieces) <= MAX_SHOWN
    assert {"removed", "added", "cut"} <= {piece.role for piece in pieces}
