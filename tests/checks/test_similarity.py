import random

from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.checks.difference import changes
from mkdocs_agent_memory.checks.similarity import near_copies


def test_edited_copies_are_found_among_unrelated_texts():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 8))) for _ in range(800)]
    originals = [rng.choices(words, k=rng.randint(30, 400)) for _ in range(300)]
    copies = [[w if n % 20 else "edited" for n, w in enumerate(text, 1)] for text in originals]
    texts = [" ".join(text) for text in originals + copies]
    assert list(near_copies(texts, [])) == [(300 + n, n) for n in range(300)]


def test_a_clash_is_found_late_in_a_long_text():
    text = "\n".join(f"Step {n} of the run book does something." for n in range(3000))
    other = text.replace("Step 5 of", "Stage 5 of").replace("Step 2990 ", "Step 2999 ")
    assert [(c.line, c.clash) for c in changes(text, other)] == [(5, False), (2990, True)]


def test_wrapping_is_no_change():
    assert changes("Keep 3 of\nthe old builds.", "Keep 3 of the\nold builds.") == ()


@given(*[st.text("ab1 .\n-不'", max_size=40)] * 2)
def test_every_span_lies_in_its_line(first, second):
    for change in changes(first, second):
        assert any(change.sides)
        for text, spans in zip((first, second), change.sides, strict=True):
            assert all(0 <= start < end <= len(text.split("\n")[n]) for n, start, end in spans)
