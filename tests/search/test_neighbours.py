import random

import pytest

from mkdocs_agent_memory.search.neighbours import nearest
from mkdocs_agent_memory.search.words import terms


def neighbours(*texts, limit=4):
    return nearest([terms(text) for text in texts], limit)


def test_the_nearest_comes_first_with_its_cosine():
    same = "retry failed webhook deliveries"
    first, *_, last = neighbours(same, "failed builds", "Retrying a failed webhook", same, "blue")
    assert [other.position for other in first] == [3, 2, 1]
    assert first[0].score == pytest.approx(1, abs=0.001)
    assert [other.shared for other in first] == [4, 3, 1]
    assert last == []


def test_the_end_of_a_long_text_counts():
    long = " ".join(f"w{number}x" for number in range(2000)) + " pgbouncer"
    assert [other.position for other in neighbours("pgbouncer", long, "redis")[0]] == [1]


@pytest.mark.parametrize("texts", [(), ("",), ("", "the"), ("alone with words",)])
def test_copes_with_next_to_nothing(texts):
    assert neighbours(*texts) == [[] for _ in texts]


def test_finds_twins_among_thousands():
    """Twins share a third of their words, and none of those is rare."""
    rng = random.Random(1)
    known = [f"w{number}x" for number in range(5000)]
    subjects = [rng.sample(known, 15) for _ in range(1000)]
    texts = [" ".join(s + rng.sample(known, 30)) for s in subjects for _ in range(2)]
    best = [found[0].position for found in neighbours(*texts)]
    assert sum(other == number ^ 1 for number, other in enumerate(best)) >= 1900


def test_copies_of_one_text_get_a_bounded_list():
    assert {len(found) for found in neighbours(*["retry failed deliveries"] * 5000)} == {4}
