import json

import yaml
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_agent_memory.sources.frontmatter import split

PIECES = [
    "\n",
    "\n\n",
    "\n---\n",
    "\n  ",
    "name",
    "private",
    "metadata",
    "x",
    ": ",
    "- ",
    "\\ud800",
]
damaged = st.lists(st.sampled_from([*PIECES, *"\"'[]{},:#&*!|>\\ \t"]), max_size=30).map("".join)
keys = st.from_regex(r"k[a-z_ ]{0,6}", fullmatch=True)
words = st.lists(st.sampled_from([*PIECES, *"\"'#é", "a long word "]), max_size=30).map("".join)
scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(10**14), 10**14)
    | st.integers(-999, 999).map(lambda number: number / 8)
    | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))
    | words
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3)
)


@given(damaged | st.text(), st.sampled_from(["", "\n---\nBody"]))
def test_any_block_gives_json_and_true_line_numbers(block, ending):
    text = f"---\n{block}{ending}"
    frontmatter, body = split(text)
    json.dumps(frontmatter.data, ensure_ascii=False, allow_nan=False).encode()
    assert body.value.endswith(ending[-4:])
    on_disk = text.split("\n")
    for line, number in zip(body.value.split("\n"), body.lines, strict=True):
        assert line in on_disk[number - 1]


@given(damaged, damaged)
def test_no_damage_hides_a_flag(before, after):
    before = before.replace("---", "")
    frontmatter, _ = split(f"---\nname: a\n{before}\nprivate: true\n{after}")
    assert True in frontmatter.every("private")


@given(st.dictionaries(keys, values, min_size=1), st.sampled_from([None, '"', "|", ">"]))
def test_agrees_with_pyyaml_on_what_it_dumps(data, style):
    data = json.loads(json.dumps(data))  # Without shared objects, which would become aliases.

    class Dumper(yaml.SafeDumper):
        def represent_str(self, text):
            is_key = text.startswith("k")
            return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_key else style)

    Dumper.add_representer(str, Dumper.represent_str)
    block = yaml.dump(data, Dumper=Dumper, width=40).removesuffix("...\n")
    frontmatter, body = split(f"---\n{block}---\nBody")
    assert frontmatter.data == yaml.safe_load(block)
    assert (frontmatter.problems, body.value) == ((), "Body")
