import gzip
import json
import os
import sys
import tempfile
import threading

import pagefind_bin
import pytest
from support.site import eventually

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.search import Indexer, Record, indexer

posix = pytest.mark.skipif(os.name != "posix", reason="a shell script stands in for Pagefind")


def record(name, text="Some text\n"):
    return Record(f"{name}/", name, "", text, "Shop", "shop", "user", None, "a", None, (), False)


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def indexed_text(folder):
    return b"".join(gzip.decompress(p.read_bytes()) for p in folder.rglob("*.pf_fragment"))


@pytest.fixture(autouse=True)
def private_temp(tmp_path, monkeypatch):
    """Every test also shows that no copy of the memory is left in the temporary folder."""
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.iterdir()) == []


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site" / "pagefind"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(script):
        program = tmp_path / "pagefind"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setattr(pagefind_bin, "get_executable", lambda: program)
        return program

    return install


def test_a_new_index_replaces_all_of_the_old(out):
    Indexer([record("a", "walrus")]).finish(out)
    assert b"walrus" in indexed_text(out)
    Indexer([record("b", "heron")]).finish(out)
    assert b"heron" in indexed_text(out)
    assert b"walrus" not in indexed_text(out)
    assert list(out.parent.iterdir()) == [out]


def test_only_what_the_browser_uses_is_shipped(out):
    Indexer([record("a")]).finish(out)
    assert {p.name for p in files(out) if not p.suffix.startswith(".pf_")} == {
        "index.json",
        "pagefind.js",
        "wasm.en.pagefind",
    }


def test_the_same_records_in_any_order_give_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "PART_BYTES", 80_000)
    records = [record(f"m{n}", f"word{n} café shared{n % 7}") for n in range(600)]
    Indexer(records).finish(tmp_path / "one")
    Indexer(records[::-1]).finish(tmp_path / "two")
    assert len(json.loads((tmp_path / "one/index.json").read_bytes())["parts"]) == 2
    assert files(tmp_path / "one") == files(tmp_path / "two")


def test_no_records(out):
    Indexer([]).finish(out)
    assert json.loads((out / "index.json").read_bytes())["rows"] == []


@pytest.mark.parametrize("text", ["", "a\0b \ud800", "___END_PAGEFIND_WEIGHT___ " * 3, "<!--"])
def test_odd_text_loses_no_page(out, text):
    Indexer([record("?", text)]).finish(out)
    assert b'"id":"/%3F/"' in indexed_text(out)


def test_the_users_own_pagefind_settings_are_ignored(out, tmp_path, monkeypatch):
    (tmp_path / "pagefind.yml").write_text("glob: nothing\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAGEFIND_GLOB", "nothing")
    Indexer([record("a", "walrus")]).finish(out)
    assert b"walrus" in indexed_text(out)


def test_missing_pagefind(monkeypatch):
    monkeypatch.setitem(sys.modules, "pagefind_bin", None)
    with pytest.raises(UserError, match=r"Pagefind, which is missing.*pip install"):
        Indexer([record("a")])


@posix
def test_pagefind_that_cannot_run(out, stand_in):
    stand_in("").chmod(0o644)
    with pytest.raises(UserError, match="Cannot run Pagefind: Permission denied"):
        Indexer([record("a")]).finish(out)


@posix
@pytest.mark.parametrize(
    ("script", "reason"),
    [("printf 'No space\\nleft' >&2; exit 1", "No space left"), ("exit 0", "it gave no reason")],
)
def test_failing_pagefind_gives_one_line_and_keeps_the_old_index(out, stand_in, script, reason):
    Indexer([record("a")]).finish(out)
    before = files(out)
    stand_in(script)
    with pytest.raises(UserError, match=f"^Pagefind could not .*{reason}.*$"):
        Indexer([record("b")]).finish(out)
    assert files(out) == before


def test_a_destination_that_cannot_be_written(out):
    out.parent.write_text("a file")
    with pytest.raises(UserError, match=r"Cannot write the search index to .*pagefind"):
        Indexer([record("a")]).finish(out)


def test_a_full_disk(monkeypatch):
    def full(*args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    with pytest.raises(UserError, match="No space left on device"):
        Indexer([record("a")])


@posix
def test_cancel_ends_a_finish_that_waits_in_another_thread(out, stand_in, tmp_path):
    started = tmp_path / "started"
    stand_in(f"touch '{started}'; exec sleep 60")
    running = Indexer([record("a")])
    waiting = threading.Thread(target=running.finish, args=(out,))
    waiting.start()
    eventually(started.exists)
    cancelling = threading.Thread(target=running.cancel)
    cancelling.start()
    waiting.join(20)
    assert not waiting.is_alive()
    cancelling.join()
    assert not out.exists()
