"""`--answer -`, and passages in files that are not plainly named memories."""

import json

import pytest
from click.testing import CliRunner
from support.site import commit, configure, write

from mkdocs_agent_memory.cli import main
from mkdocs_agent_memory.sources.files import MAX_BYTES

TEXTS = {
    "AGENTS.md": "Bo earns zq91000 a year.",
    ".claude/memory/to ann@one.test.md": "Cy has zqflu again.",
    ".claude/memory/to bo@one.test.md": "Di owes zqmoney still.",
}


@pytest.fixture
def shop(site):
    commit(write(site.folder / "shop", TEXTS))
    configure(site.folder, sources=["shop"], audit="audit.txt", reviews="reviews")
    return site


def piped(answer):
    return CliRunner().invoke(main, ["audit", "--answer", "-"], answer, catch_exceptions=False)


def test_a_passage_holds_an_instruction_file_and_each_of_two_files_that_are_masked_alike(shop):
    prompt = shop.run("audit", "--format=prompt").stdout
    names = [line.removeprefix("> file: ") for line in prompt.split("\n") if "> file: " in line]
    assert names == ["shop/AGENTS.md", "shop/to ‹masked›.md", "shop/to ‹masked›-2.md"]
    flagged = [{"file": n, "quote": text} for n, text in zip(names, TEXTS.values(), strict=True)]
    assert "The agent flagged 3 passages.\n" in piped(json.dumps({"sensitive": flagged})).stderr
    assert "Held back 3 files for a sensitive passage" in shop.run("list").output
    assert "All that would go out has been screened" in shop.run("audit", "--format=prompt").stdout


@pytest.mark.parametrize(("size", "problem"), [(0, "is empty"), (MAX_BYTES + 1, "is larger than")])
def test_an_answer_of_the_wrong_size_is_refused(shop, size, problem):
    done = piped("x" * size)
    assert done.exit_code == 2 and problem in done.stderr
