import sys
from contextlib import closing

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
    with closing(batch.Ahead(TEXTS)) as ahead:
        for text in [*TEXTS, "Not announced."]:
            assert ahead.parse(text) == parse(text)
    assert (len(here) < len(TEXTS)) == works
