import pickle

import pytest

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources.frontmatter import MAX_BLOCK_BYTES, split
from mkdocs_agent_memory.sources.yaml_keys import MAX_DEPTH


def read(block):
    frontmatter, body = split(f"---\n{block}\n---\nBody\n")
    assert body.value.endswith("Body\n")
    return frontmatter


def test_the_current_generation():
    frontmatter, body = split(
        '---\nname: shared-db\ndescription: "One line"\nmetadata: \n  node_type: memory\n'
        "  type: project\n  modified: 2026-08-02T03:33:27.084Z\n---\n\n\n    code\n"
    )
    assert list(frontmatter.data.items()) == [
        ("name", "shared-db"),
        ("description", "One line"),
        ("node_type", "memory"),
        ("type", "project"),
        ("modified", "2026-08-02T03:33:27.084Z"),
    ]
    assert frontmatter.every("type") == ("project",)
    assert not frontmatter.problems
    assert (body.value, list(body.lines)) == ("    code\n", [11, 12])
    assert pickle.loads(pickle.dumps(frontmatter)) == frontmatter


def test_the_flat_generation():
    frontmatter = read("name: Keep PRs small\nType: Feedback\ntemplate: x.html\nhide:")
    assert frontmatter.text("type") == "Feedback"
    assert frontmatter.data == {
        "name": "Keep PRs small",
        "Type": "Feedback",
        "template": "x.html",
        "hide": None,
    }


@pytest.mark.parametrize(
    "text",
    [
        "",
        "---",
        "# Title\n\ntype: user\n",
        "---\nJust prose.\n",
        "---\nJust prose.\n---\nMore.\n",
        "---\n# Title\n---\n",
        "---\nNote: this is prose.\n\nSo is this.\n\n---\nMore.\n",
        "---\n\n- one\n- two\n\n---\n",
        "---\n" + "Long prose.\n" * 10_000 + "---\n",
    ],
    ids=lambda text: repr(text[:30]),
)
def test_no_frontmatter(text):
    frontmatter, body = split(text)
    assert (frontmatter.data, frontmatter.problems, frontmatter.every("type")) == ({}, (), ())
    assert (body.value, body.lines[0]) == (text, 1)


@pytest.mark.parametrize(
    ("text", "data", "line"),
    [
        ("\n \n---\nname: a\n---\nBody", {"name": "a"}, 6),
        ("--- \nname: a\n...\nBody", {"name": "a"}, 4),
        ("---\n---\nBody", {}, 3),
        ("---\n\nname: a\n\n# why\nOwner: b\n\n---\nBody", {"name": "a", "Owner": "b"}, 9),
        ("---\nname: |\n  ---\n---\nBody", {"name": "---\n"}, 5),
    ],
)
def test_delimiters(text, data, line):
    frontmatter, body = split(text)
    assert (frontmatter.data, frontmatter.problems) == (data, ())
    assert (body.value, body.lines[0]) == ("Body", line)


@pytest.mark.parametrize("key", ["description", "other"])
@pytest.mark.parametrize(
    "written",
    [
        "Rule: migrate first",
        "Reverted in #41 after the outage",
        "#41 was reverted",
        "`make x` skips lint",
        '"done" means merged',
        '"done" #41',
        '"a" or "b"',
        "'tis open",
        "[WIP] x",
        "[[link]]",
        "[[a]], [[b]]",
        "*x",
        "&x y",
        "!x y",
        "@x",
        "% of users",
        "{x}",
        "{{ user }}",
        "> 5 retries",
        "- x",
        "ends with:",
        r'"C:\Users\x"',
    ],
)
def test_a_value_that_yaml_rejects_or_cuts_is_whole(key, written):
    frontmatter = read(f"name: a\n{key}: {written}\ntype: project")
    assert frontmatter.data == {"name": "a", key: written, "type": "project"}
    ((line, message),) = frontmatter.problems
    assert line == 3
    assert f"`{key}`" in message
    assert written not in message


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (">-\n  one: two\n  three", "one: two three"),
        (">\n  a\n  b\n", "a b\n"),
        (">+\n  a\n", "a\n\n"),
        ("|\n  a #1\n  # b", "a #1\n# b\n"),
        ("|-\n  a\n   b", "a\n b"),
        ("|+\n  a\n", "a\n\n"),
        (r'"say \"hi\""', 'say "hi"'),
        ("'it''s'", "it's"),
        ("wrapped\n  text", "wrapped text"),
        ("\n  below", "below"),
        ('"open\nquote"', "open quote"),
        (r'"\ud83d\ude00 \ud800 a\0b"', "😀 \ufffd ab"),
        *[(text, text) for text in ("no", "1.10", "007", "1e3", "12:30", "2026-08-02", "-0")],
        ("9" * 5000, "9" * 5000),
        ("true", True),
        ('"true"', "true"),
        ("3", 3),
        ("1.5", 1.5),
        ("null", None),
        ('[a, no, 3, "[[b]]"] # why', ["a", "no", 3, "[[b]]"]),
        ("[\n  a,\n  b\n]", ["a", "b"]),
        ("\n- a\n# why\n- b: 1\n  c: 2", ["a", {"b": 1, "c": 2}]),
        ("{a: {b: 1.10}}", {"a": {"b": "1.10"}}),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_sound_value(written, value):
    frontmatter = read(f"key: {written}\nname: a")
    assert repr(frontmatter.data) == repr({"key": value, "name": "a"})
    assert not frontmatter.problems


@pytest.mark.parametrize(("written", "other"), [("# of retries", None), ('"a" # of them', "a")])
def test_only_prose_keys_keep_what_is_spelled_as_a_comment(written, other):
    frontmatter = read(f"description: {written}\nother: {written}")
    assert frontmatter.data == {"description": written, "other": other}


@pytest.mark.parametrize("margin", [" ", "", "\t"])
def test_an_unevenly_indented_list_keeps_its_items(margin):
    assert read(f"tags:\n  # why\n  - ops\n{margin}- private").data == {"tags": ["ops", "private"]}


def test_a_comment_on_a_flag_hides_no_line_below_it():
    assert read("publish: true # ok\n  secret: true").every("publish") == ("true secret: true",)


def test_list_items_are_whole():
    assert read("tags:\n  - ops\n  - #private").data == {"tags": ["ops", "#private"]}
    assert read("see:\n  - PR #41\n  - [[a]]").data == {"see": ["PR #41", "[[a]]"]}


@pytest.mark.parametrize(
    ("block", "text"),
    [
        ("name: no", "no"),
        ("name: 1.10", "1.10"),
        ("NAME: True", "True"),
        ("name: [WIP]", "[WIP]"),
        ("name:\n  Rule: first", "Rule: first"),
        ('name: ""', None),
        ("name: null", None),
        ("other: a", None),
        ("metadata:\n  name: other\nname: real", "real"),
        ("name:\nmetadata:\n  name: other", "other"),
        ("metadata: {name: other}", "other"),
    ],
)
def test_text(block, text):
    assert read(block).text("Name") == text


def test_the_top_level_wins_a_clash():
    frontmatter = read("metadata:\n  type: user\n  a: 1\nType: project\nType: other")
    assert frontmatter.data == {"a": 1, "Type": "project"}
    assert frontmatter.every("type") == ("project", "other", "user")
    assert [problem.line for problem in frontmatter.problems] == [6]


@pytest.mark.parametrize("ending", ["\n---\nBody", "\n\nBody", "", "\n\nBody\n\n---\nMore"])
@pytest.mark.parametrize(
    "block",
    [
        "private: true # why",
        "PRIVATE : true",
        '"private": true',
        "private:true",
        "private:\n  true",
        "private: !!bool true",
        "private: &a true",
        "private = true",
        "- private: true",
        "? private\n: true",
        "  private: true",
        "\tprivate: true",
        "\u00a0private: true",
        "private: false\nprivate: true",
        "private: true\n  stray text",
        "private: false\nmetadata:\n  private: true",
        "metadata:\n    a: 1\n  private: true",
        "metadata:\n  a: 1\n    private: true",
        "metadata:\n  a: 1\nmetadata:\n  private: true",
        "metadata: private: true",
        "metadata: {private: false, private: true}",
        "metadata: {a: 1, private: true",
        "source: {private: true}",
        "metdata:\n  private: true",
        'description: "never closed\n  private: true',
        "description: >\n  text\n  private: true",
        "Prose.\n\nMore prose.\n\nprivate: true",
    ],
)
def test_a_flag_is_never_lost(block, ending):
    frontmatter, _ = split(f"---\nname: a\n{block}{ending}")
    assert any(value is True for value in frontmatter.every("private"))


def test_a_comment_on_a_type_is_dropped():
    frontmatter = read("type: user # me")
    assert (frontmatter.text("type"), frontmatter.problems) == ("user", ())


def test_text_that_looks_like_a_flag_never_publishes_or_sets_the_type():
    frontmatter = read("description: |\n  publish: true\n  type: user")
    assert frontmatter.every("publish") == ()
    assert (frontmatter.every("type"), frontmatter.text("type")) == (("user",), None)


@pytest.mark.parametrize(
    ("stray", "value", "lines"),
    [("-", "Body", [6]), ("see [[x]]", "see [[x]]\n\nBody", [3, 3, 6])],
)
def test_a_stray_line(stray, value, lines):
    frontmatter, body = split(f"---\nname: a\n{stray}\ntype: b\n---\nBody")
    assert frontmatter.data == {"name": "a", "type": "b"}
    assert [problem.line for problem in frontmatter.problems] == [3]
    assert (body.value, list(body.lines)) == (value, lines)


@pytest.mark.parametrize(
    "after",
    [
        "See [[x]].\n",
        "Why: it is slow.\n",
        "\n- item\n",
        "# Heading\nText\n",
        "\nText\n\n---\n\nMore\n",
        "\n# Heading\n\n---\nMore\n",
        "\n# Heading\n\nWhy: it is slow.\n\n---\n",
        "\nA heading\n---\nMore\n",
        "\n```yaml\nname: b\n---\n```\n",
        "\nText\n\nname: b\n\nMore\n",
        "\n" + "Long prose.\n" * 10_000 + "---\n",
    ],
    ids=lambda text: repr(text[:30]),
)
def test_a_block_never_closed(after):
    frontmatter, body = split(f"---\nname: a\nmetadata:\n  type: b\n{after}")
    assert frontmatter.data == {"name": "a", "type": "b"}
    assert frontmatter.problems == ((1, "the frontmatter is never closed with `---`"),)
    assert (body.value, body.lines[0]) == (after.lstrip("\n"), 5 + after.startswith("\n"))


def test_the_size_limit():
    line = "name: " + "x" * (MAX_BLOCK_BYTES - 7)
    assert read(line).text("name") == line[6:]
    with pytest.raises(UnreadableError, match="larger than 64 KB"):
        read(line + "x")
    frontmatter, body = split(f"---\nprivate: true\n{line}")
    assert (frontmatter.data, body.value) == ({"private": True}, line)


def test_aliases_are_not_expanded():
    bomb = [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 200)]
    assert read("\n".join(["a0: &a0 [x]", *bomb])).data["a199"] == "&a199 [*a198, *a198]"


@pytest.mark.parametrize(
    "value",
    [
        "[a, " * 5000 + "x" + "]" * 5000,
        "{a: " * 5000 + "x" + "}" * 5000,
        "\n" + "- " * 5000 + "x",
        "".join(f"\n{' ' * n}a:" for n in range(1, 300)) + " x",
    ],
    ids=["lists", "mappings", "items", "keys"],
)
def test_deep_nesting_is_kept_as_text(value):
    frontmatter = read(f"key: {value}")
    inner = frontmatter.data["key"]
    for _ in range(MAX_DEPTH):
        if not isinstance(inner, str):
            inner = inner[0] if isinstance(inner, list) else inner["a"]
    assert isinstance(inner, str)
    assert "x" in inner
    assert len(frontmatter.problems) == 1
