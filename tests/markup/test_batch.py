import sys

import pytest

from mkdocs_agent_memory.markup import batch, parse

TEXTS = [f"# Title {number}\n\nSee [[link-{number}]]. " + "word " * 6000 for number in range(60)]


@pytest.mark.parametrize("python", [sys.executable, "/nonexistent/python", "false"])
def test_workers_change_nothing_even_if_they_fail(monkeypatch, python):
    here = []
    monkeypatch.setattr(batch, "_cores", lambda: 3)
    monkeypatch.setattr(batch, "parse", lambda text: here.append(text) or parse(text))
    works = python == sys.executable
    monkeypatch.setattr(sys, "executable", python)
    assert batch.parse_all(TEXTS) == {text: parse(text) for text in TEXTS}
    assert (len(here) < len(TEXTS)) == works
