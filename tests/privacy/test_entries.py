"""What is left of a list of memories once one of them is withheld or gone."""

import re

import pytest
from support.site import build, command, note, write_memory
from support.views import by_file, view_of

OTHERS = {"a.md": note(), "b.md": note(), "my_role.md": note(type="user")}


def left_of(tmp_path, name, text):
    write_memory(tmp_path, {**OTHERS, name: text})
    return by_file(view_of(tmp_path / "projects"))[name].body.text.value.strip()


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("- [A](a.md) · [X](my_role.md) · [B](b.md)", "- [A](a.md) · [B](b.md)"),
        ("- [X](my_role.md), [A](a.md), [B](b.md)", "- [A](a.md), [B](b.md)"),
        ("- **Ops:** [[a]] | [[b]] | [[my_role]]", "- **Ops:** [[a]] | [[b]]"),
        (
            "- [A](a.md) — a; [X](my_role.md) — x, x; [B](b.md) — b",
            "- [A](a.md) — a; [B](b.md) — b",
        ),
        ("- `a.md` (a) • `my_role.md` (x)", "- `a.md` (a)"),
        ("- [A](a.md) · [X](gone.md) — x · [B](b.md)", "- [A](a.md) · [B](b.md)"),
        ("- [X](my_role.md) · [B](b.md) — x of both", "- [B](b.md)"),
        ("- [X](my_role.md) — x, [B](b.md) explains the x", ""),
        ("- [A](a.md) — as [[not-written]] says", "- [A](a.md) — as [[not-written]] says"),
        ("- **X** — x, see [[gone]]", ""),
        ("- [A](a.md) — a, because of [[my_role]] x", ""),
    ],
)
def test_a_line_of_several_entries_loses_only_the_withheld(tmp_path, line, left):
    assert left_of(tmp_path, "MEMORY.md", f"{line}\n") == left


@pytest.mark.parametrize("name", ["MEMORY-archive.md", "ops/overview.md"])
@pytest.mark.parametrize(
    "entry",
    [
        "- [X](my_role.md) — x",
        "- [[my-role]]: x\n  - x nested",
        "- **X** — x ([details](my_role.md))",
        "- my_role — x",
        "| my_role.md | x |",
        "- [X](gone.md) — x",
        "- [[gone]] — x",
        "\n[X](my_role.md) — x\n",
        "\n[X](my_role.md)\n\n: x\n",
        "• [X](my_role.md) — x",
        "- [X](my_role.md) — x\n  - x nested, see [A](a.md)",
        "- [X](my_role.md) — x\n  ```\n  # x\n\n  x\n  ```",
        "> - [X](my_role.md) — x\n>   - x nested",
        "- **X** — x ([details](gone.md))",
        "\n## [X](my_role.md)\n\nx\n\n## Rest\n",
    ],
)
def test_any_list_of_memories_is_an_index(tmp_path, name, entry):
    left = left_of(tmp_path, name, f"- [[a]] — one\n{entry}\n- [[b]] — two\n")
    assert "x" not in left.lower()
    assert "withheld" not in left
    assert left.startswith("- [[a]] — one") and left.endswith("- [[b]] — two")


@pytest.mark.parametrize("name", ["MEMORY.md", "MEMORY-archive.md"])
@pytest.mark.parametrize(
    "template",
    [
        "File | About\n--- | ---\n{[X](my_role.md) | x\n}[B](b.md) | b",
        "```\nmemory/\n{├── my_role.md  # x\n}└── b.md  # b\n```",
        "• [B](b.md) — b{\n• [X](my_role.md) — x}",
        "{- [X](my_role.md) — x\n}  - [B](b.md) — b",
        "{### X (my_role.md)\n- x\n}### B\nb",
        "| About | File |\n|-|-|\n{| x | my_role |\n}| b | b |",
    ],
)
def test_the_other_entries_stay_in_any_shape_of_list(tmp_path, name, template):
    before, entry, after = re.split("[{}]", f"- [A](a.md) — a\n\n{template}")
    assert left_of(tmp_path, name, before + entry + after) == before + after


def test_a_subfolders_index_goes_with_its_last_memory(tmp_path):
    files = {"health/MEMORY.md": "# Health\n- [X](x.md)", "health/x.md": note(private="true")}
    write_memory(tmp_path, {**OTHERS, **files, "ops/MEMORY.md": "Notes."})
    assert set(by_file(view_of(tmp_path / "projects"))) == {"a.md", "b.md", "ops/MEMORY.md"}


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- One.\n- Two, see [[my_role]].\n- Three.", "- One.\n- Two, see ‹withheld›.\n- Three."),
        ("[[my_role]] says more.", "‹withheld› says more."),
        ("- [[a]]\n- [[not-written]]", "- [[a]]\n- [[not-written]]"),
        ("- [Plan](plan.md) — in the repository", "- [Plan](plan.md) — in the repository"),
    ],
)
def test_a_memory_keeps_its_own_words(tmp_path, text, left):
    assert left_of(tmp_path, "c.md", text) == left


@pytest.mark.parametrize(
    "entry",
    ["- [X](x.md) — x", "- [[x]] — x", "- `x.md` — x", "- x.md: x", "- [X](people/x.md) — x"],
)
def test_an_entry_with_no_file_is_not_published(tmp_path, entry):
    kept = "- [A](a.md)\n- `README.md` — setup\n- `src/plan.md` — the plan"
    assert left_of(tmp_path, "MEMORY.md", f"{entry}\n{kept}\n") == kept


def test_an_entry_with_no_file_is_reported_in_the_terminal_alone(tmp_path):
    index = "- [A](a.md)\n- [Zqlayoffs](zqlayoffs.md) — Zqbob goes in May\n"
    write_memory(tmp_path, {"MEMORY.md": index, "a.md": note()})
    site = build(tmp_path)
    assert site.holding("zqlayoffs") == site.holding("zqbob") == []
    assert "1 warning" in site.log
    assert "index-dangling" in command("check", cwd=tmp_path, status=1).stdout
