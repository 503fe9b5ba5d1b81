"""An index that is missing at first, or replaced beneath an open tab."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support.browser import hosted
from support.site import configure, eventually, note, serving, write, write_memory

from mkdocs_agent_memory.search import index
from mkdocs_agent_memory.search.layout import FOLDER, Facets, Record, Shown, Successor
from mkdocs_agent_memory.search.words import words


def record(title, text, project="shop", withheld=False, status=None, successor=None):
    shown = Shown("x/", "x.md", title, "", "", text, status, successor, "")
    return Record(shown, Facets(project, "user", None, "a", withheld), words(text), project)


@pytest.fixture
def publish(page, host, tmp_path):
    shutil.copytree(host / "eng", tmp_path / "site")
    folder = tmp_path / "site/memory" / FOLDER
    shutil.rmtree(folder)

    def replace(*records):
        shutil.rmtree(folder, ignore_errors=True)
        write(folder, index.index_files(records, published=True))

    with hosted(tmp_path / "site") as url:
        page.goto(f"{url}memory/search/")
        yield replace


def test_it_waits_for_the_first_index_and_follows_the_next(search, publish):
    search.box.fill("walrus")
    expect(search.status).to_contain_text("Indexing…")
    publish(record("Old", "walrus", withheld=True), *(record("Kelp", "kelp") for _ in range(20)))
    assert search.titles() == ["Old"]
    expect(search.hits).to_contain_text("not published")

    publish(record("New", "heron", status="superseded", successor=Successor("y.md", "Newer", "y/")))
    eventually(lambda: search.find("kelp") == [] and search.find("heron") == ["New"])
    expect(search.hits).to_contain_text("superseded, see “Newer”")
    assert search.find("walrus") == []


def test_an_empty_index(search, publish):
    publish()
    assert search.find("walrus") == []
    expect(search.status).to_have_text("There is no memory to search yet.")


def test_parts_answer_as_one_index(search, publish, monkeypatch):
    monkeypatch.setattr(index, "_WORD_FILE_ROWS", 100)
    monkeypatch.setattr(index, "_PAGE_FILE_CHARACTERS", 2000)
    many = [record(f"Note {n}", "a need, an otter", f"p{n}") for n in range(150)]
    publish(*many, record("Needle", "needlework by an otter", "p7"))
    assert search.find("needlework") == ["Needle"]
    assert search.find("otter needlework") == ["Needle"]
    assert search.choose("project", "p7") == ["Needle"]
    search.choose("project", "")
    search.find("otter")
    expect(search.status).to_have_text("151 results")
    assert search.options("project")[6:11] == ["p6 (1)", "p7 (2)", "p8 (1)", "p9 (1)", "p10 (1)"]
    assert sorted(search.choose("project", "p7")) == ["Needle", "Note 7"]
    assert sorted(search.find("")) == ["Needle", "Note 7"]
    search.choose("project", "p8")
    assert search.find("otter needlework") == ["Note 8"]
    expect(search.status).to_contain_text("1 weak result. There are better ones without")


def test_under_serve_an_open_page_and_an_open_dialog_follow_a_rebuild(page, search, tmp_path):
    memory = write_memory(tmp_path, {"me.md": note("# About me\n\nA walrus.", type="user")})
    configure(tmp_path)
    titles = page.locator(".am-result__title")
    with serving(tmp_path) as server:
        page.goto(f"{server.url}memory/search/?q=walrus")
        assert search.titles() == ["About me"]
        expect(search.hits).to_contain_text("not published")
        write(memory, {"me.md": "Gone.", "tusks.md": "A walrus."})
        expect(titles).to_have_text(["Tusks"], timeout=30_000)

        page.goto(f"{server.url}memory/")
        page.keyboard.press("Control+k")
        assert search.find("heron") == []
        write(memory, {"wader.md": "A heron."})
        expect(titles).to_have_text(["Wader"], timeout=30_000)


@pytest.mark.parametrize(("files", "left"), [("*.bin", "x"), ("index.json", "{"), ("*.bin", None)])
def test_a_damaged_index_is_an_error_at_once(page, search, publish, tmp_path, files, left):
    publish(record("Old", "walrus"))
    for file in (tmp_path / "site/memory" / FOLDER).glob(files):
        file.write_text(left) if left else file.unlink()
    page.reload()
    search.box.fill("walrus")
    expect(search.status).not_to_have_text(re.compile("^(Searching…)?$"))
    assert search.status.inner_text().startswith("The search index cannot be loaded")
