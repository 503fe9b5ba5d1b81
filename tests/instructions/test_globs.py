from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.instructions.globs import expressions, matches, scope_of
from mkdocs_agent_memory.sources.instruction_files import place_of


def slowly(pattern, path):
    if not pattern or not path:
        return not pattern and not path
    if pattern[0] == "**":
        rest = pattern[1:] or ["*"]
        return any(slowly(rest, path[start:]) for start in range(len(path)))
    return fnmatchcase(path[0], pattern[0]) and slowly(pattern[1:], path[1:])


PIECES = st.lists(st.sampled_from(["a", "b", "*", "?", "[!a]", "[a-b]"]), min_size=1, max_size=4)


@given(
    st.lists(st.just("**") | PIECES.map("".join), min_size=1, max_size=5),
    st.lists(st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=5), min_size=20),
)
def test_a_glob_matches_what_a_backtracking_matcher_does(pattern, paths):
    for path in paths:
        assert matches("/".join(pattern), ["/".join(path)]) == slowly(pattern, path)


@given(st.text("a1/*?[]!^-{},\\\n.(é", max_size=20))
def test_any_text_is_a_glob(glob):
    assert matches(glob, ["zz/zz"]) in (True, False)


def test_braces_nest_and_a_lone_one_is_text():
    assert [p for p in ("a", "bc", "bd", "b") if matches("{a,b{c,d}}", [p])] == ["a", "bc", "bd"]
    assert matches("{a}/{b", ["{a}/{b"])


def test_hostile_globs_are_bounded():
    assert expressions("{a,b}" * 50) == expressions("*a" * 100) == expressions("a" * 9999) == ()
    assert not matches("*a" * 30 + "b", ["a" * 4000])
    assert not matches("**/a/" * 30 + "b", ["a/" * 2000 + "c"])


CURSOR, COPILOT = ".cursor/rules/r.mdc", ".github/instructions/x/r.instructions.md"


@pytest.mark.parametrize(
    ("file", "keys", "globs", "on_request"),
    [
        (CURSOR, "globs: *.ts,src/*.{a,b}", ("**/*.ts", "src/*.{a,b}"), False),
        (f"web/{CURSOR}", "globs:\n  - a/**", ("web/a/**",), False),
        (CURSOR, "globs:\nalwaysApply: false", (), True),
        (CURSOR, "globs: a/*\nalwaysApply: true", (), False),
        (COPILOT, 'applyTo: "**/*.ts, **/*.tsx"', ("**/*.ts", "**/*.tsx"), False),
        (COPILOT, "description: None", (), True),
    ],
)
def test_the_scopes_of_other_tools(file, keys, globs, on_request):
    assert scope_of(file, place_of(file), f"---\n{keys}\n---\nText.")[:2] == (globs, on_request)
