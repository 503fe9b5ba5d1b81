import os
import sys

import pytest

from mkdocs_agent_memory import workers
from mkdocs_agent_memory.markup import parse

TEXTS = [f"# Title {number}\n\nSee [[link-{number}]]. " + "word " * 6000 for number in range(60)]


@pytest.mark.parametrize("python", [sys.executable, "/nonexistent/python", "false"])
def test_workers_change_nothing_even_if_they_fail(monkeypatch, python):
    monkeypatch.setattr(workers, "_cores", lambda: 3)
    works = python == sys.executable
    monkeypatch.setattr(sys, "executable", python)
    parsed = workers.run_all(parse, [(text,) for text in TEXTS], lambda job: len(job[0]))
    assert parsed == [parse(text) for text in TEXTS]
    processes = set(workers.run_all(os.getpid, [()] * 60, lambda job: 30_000))
    assert len(processes) == (3 if works else 1)
