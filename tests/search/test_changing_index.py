"""An index that is missing at first, or replaced beneath an open tab."""

import shutil

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import configure, eventually, note, serving, write_memory

from mkdocs_agent_memory.search import Indexer, Record, indexer


def record(title, text, project="shop", withheld=False):
    return Record("x/", title, "", text, project, project, "user", None, "a", None, (), withheld)


@pytest.fixture
def publish(page, host, tmp_path):
    shutil.copytree(host / "eng", tmp_path / "site", ignore=shutil.ignore_patterns("pagefind"))
    bundle = tmp_path / "site/memory/assets/agent-memory/pagefind"
    with hosted(tmp_path / "site") as url:
        page.goto(f"{url}memory/search/")
        yield lambda *records: Indexer(records).finish(bundle)


def test_it_waits_for_the_first_index_and_follows_the_next(search, publish):
    search.box.fill("walrus")
    expect(search.status).to_contain_text("Indexing…")
    publish(record("Old", "walrus", withheld=True), *(record("Kelp", "kelp") for _ in range(20)))
    assert search.titles() == ["Old"]
    expect(search.hits).to_contain_text("not published")

    publish(record("New", "heron"))
    eventually(lambda: search.find("kelp") == [] and search.find("heron") == ["New"])
    assert search.find("walrus") == []


def test_an_empty_index(search, publish):
    publish()
    assert search.find("walrus") == []
    expect(search.status).to_have_text("There is no memory to search yet.")


def test_parts_answer_as_one_index(search, publish, monkeypatch):
    monkeypatch.setattr(indexer, "PART_BYTES", 12_000)
    many = [record(f"Note {n}", "a need, an otter", f"p{n}") for n in range(150)]
    publish(*many, record("Needle", "needlework by an otter", "p7"))
    assert search.find("needlework") == ["Needle"]
    assert search.find("otter needlework") == ["Needle"]
    search.find("otter")
    expect(search.status).to_have_text("151 results")
    assert search.options("project")[6:11] == ["p6 (1)", "p7 (2)", "p8 (1)", "p9 (1)", "p10 (1)"]
    assert sorted(search.choose("project", "p7")) == ["Needle", "Note 7"]
    assert sorted(search.find("")) == ["Needle", "Note 7"]


def test_under_serve(page, search, tmp_path):
    write_memory(tmp_path, {"me.md": note("# About me\n\nA walrus.", type="user")})
    configure(tmp_path)
    with serving(tmp_path, "--no-livereload") as server:
        page.goto(f"{server.url}memory/search/?q=walrus")
        assert search.titles() == ["About me"]
        expect(search.hits).to_contain_text("not published")
