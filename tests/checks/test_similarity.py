import random

from hypothesis import given
from hypothesis import strategies as st
from support.checks import findings
from support.site import write_memory

from mkdocs_agent_memory.checks.difference import changes


def test_edited_copies_are_found_among_unrelated_texts(tmp_path):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 8))) for _ in range(800)]
    originals = [rng.choices(words, k=rng.randint(30, 400)) for _ in range(300)]
    copies = [[w if n % 20 else "edited" for n, w in enumerate(text, 1)] for text in originals]
    write_memory(tmp_path, {f"{n:03}.md": " ".join(t) for n, t in enumerate(originals + copies)})
    found = [(one.place.key, *one.others) for one in findings(tmp_path, "duplicate")]
    assert found == [(f"shop/{300 + n}", f"shop/{n:03}") for n in range(300)]


def test_short_texts_conflict_among_many_with_the_same_words(tmp_path):
    files = {f"{n}.md": f"# Port\n\nPort and server, for {'xyz' * n}." for n in range(1, 40)}
    files |= {"a.md": "The server uses port 8080.", "b.md": "The server uses port 9090."}
    rule = "squash the commits of a branch before you merge it"
    files |= {"c.md": f"Always {rule}.", "d.md": f"Never {rule} here."}
    write_memory(tmp_path, files)
    assert [one.place.file for one in findings(tmp_path, "conflict")] == ["b.md", "d.md"]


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


def test_copies_in_other_projects_hide_no_conflict(tmp_path):
    text = "Nightly database backups of the order service are kept in cold storage for {} days."
    for number in range(15):
        write_memory(tmp_path, {"a.md": text.format(30)}, f"-home-dev-app{number}")
    write_memory(tmp_path, {"a.md": text.format(30), "b.md": text.format(90) + " Ask ops."})
    assert [one.place.key for one in findings(tmp_path, "conflict")] == ["shop/b"]
