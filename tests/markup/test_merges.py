"""Both sides of an unresolved merge are shown, and what follows them reads as it should."""

import pytest
from support.checks import findings
from support.site import build, holding, write_memory

from mkdocs_agent_memory.markdown import parse
from mkdocs_agent_memory.sources.frontmatter import split


def merge(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> main\n"


def in_block(ours, theirs):
    return f"---\nname: a\n{merge(ours, theirs)}---\nBody\n"


def across_its_end(ours, theirs):
    return "---\nname: a\n" + merge(f"{ours}\n---\nOne", f"{theirs}\n---\nTwo")


def whole_file(ours, theirs):
    return merge(f"---\n{ours}\n---\nOne", f"---\n{theirs}\n---\nTwo")


SHAPES = [in_block, across_its_end, whole_file]


@pytest.mark.parametrize("shape", SHAPES)
def test_both_descriptions_are_shown_with_one_finding(tmp_path, shape):
    text = shape("description: Holds 20\ntype: project", "description: Holds 50\ntype: project")
    document = parse(split(text)[1].value)
    assert not document.headings
    assert all(word in document.plain[0] for word in ("Holds 20", "=======", "Holds 50"))
    write_memory(tmp_path, {"a.md": text})
    assert len(findings(tmp_path, "unresolved-merge")) == 1
    assert len(findings(tmp_path, "frontmatter")) == (shape is whole_file)  # it has no description


def test_a_value_that_may_be_secret_by_its_key_stays_out_of_the_body():
    text = f"---\nname: a\npasswords:\n{merge('  - one', '  - two')}---\nBody"
    assert split(text)[1].value == "<<<<<<< HEAD\n=======\n>>>>>>> main\n\nBody"


def test_either_side_withholds(tmp_path):
    long = "\n".join(f"k{number}: 1" for number in range(20))
    texts = [
        shape(*sides) + "zqhidden"
        for shape in SHAPES
        for flag in ("private: true", "publish: false", "tags: [private]")
        for sides in ((flag, long), (long, flag))
    ]
    folded = "description: >\n" + "  words\n" * 20 + "  end"
    texts.append(in_block(folded, folded) + "#private\nzqhidden")
    write_memory(tmp_path, {f"n{at}.md": text for at, text in enumerate(texts)} | {"a.md": "A"})
    assert not holding(build(tmp_path).path, "zqhidden")


def test_no_side_of_a_whole_file_publishes_it():
    assert not split(whole_file("publish: true", "a: b"))[0].every("publish")


@pytest.mark.parametrize(
    "text",
    [
        f"1. Run:\n   ```\n{merge('   a', '   b')}   ```\n",
        "```\n" + merge("a\n```\nOne", "b\n```\nTwo"),
        merge("```text\na", "```\nb") + "```\n",
    ],
)
def test_a_fence_in_or_around_a_conflict_ends(tmp_path, text):
    text += "\n## Next\n"
    assert [heading.text for heading in parse(text).headings] == ["Next"]
    write_memory(tmp_path, {"a.md": text})
    assert len(findings(tmp_path, "unresolved-merge")) == 1


def test_a_table_goes_on():
    html = parse(f"|a|b|\n|-|-|\n{merge('|1|2|', '|1|3|')}|4|5|").html[0]
    assert (html.count("<tr"), html.count("<p>")) == (7, 0)


def test_no_marker_stands_for_a_memory(tmp_path):
    write_memory(tmp_path, {"a.md": merge("Holds 20.", "Holds 50.")})
    text = build(tmp_path).page("memory/projects/shop/").get_text()
    assert "Holds 20." in text
    assert "HEAD" not in text
