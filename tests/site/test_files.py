"""Odd files, and odd frontmatter, through a real build."""

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.site import approve_all, build, configure, note, write, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.core.urls import file_path
from mkdocs_agent_memory.sources import notes

# An encoding cannot be told from a word or two.
WORDS = "Café fermé : la base de données a déjà été déplacée, et la tâche est arrêtée."
TEXT = note(f"{WORDS} [[target]]", name="Déjà vu", type="project", modified="2026-01-02")
ENCODED = {
    "clean": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "utf16": TEXT.encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "blank": b"\n" + TEXT.encode(),
}
NAMES = [
    *("index.md", "README.md", "deploy.md", "deploy/keys.md", "deploy/index.md", "A.md", "a.md"),
    *("a b#c?.md", "设计.md", "v1.2.md", "deploy.html.md", "page--2.md", ".hidden.md", "100%.md"),
]
UNREADABLE = {
    "empty.md": "empty",
    "binary.md": "binary",
    "folder.md": "folder",
    "broken.md": "link",
    "loop.md": "link",
    "fifo.md": "pipe",
    "outside.md": "leads out",
    "transcript.md": "leads out",
    "huge.md": "5 MB",
}


@pytest.fixture(scope="module", params=[True, False], ids=["directories", "html files"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    memory = write_memory(
        folder,
        {
            "MEMORY.md": "- [Target](target.md)\n- [Odd](<a b%23c%3F.md>)\n- [Void](empty.md)\n",
            "target.md": note(),
            **{f"{name}.md": data for name, data in ENCODED.items()},
            **{name: note(f"I am number {number}.") for number, name in enumerate(NAMES)},
            "steer.md": note(template="x.html", hide="[navigation]", title="Other", name="Own one"),
            "stray.md": "---\nname: stray\n-\ntype: project\n---\nSee [[target]].\n",
            "unclosed.md": "---\nname: unclosed\ntype: project\n\nSee [[target]].\n",
            "empty.md": "",
            "binary.md": bytes(range(256)) * 4,
            "huge.md": "word " * 1_100_000,
            "dump.sql": "DUMPMARK",
            "talk.jsonl": "DUMPMARK",
            "../talk.jsonl": "DUMPMARK",
            "../../../outside.md": "DUMPMARK",
        },
    )
    (memory / "folder.md").mkdir()
    (memory / "broken.md").symlink_to("nowhere.md")
    (memory / "loop.md").symlink_to("loop.md")
    (memory / "outside.md").symlink_to(folder / "outside.md")
    (memory / "transcript.md").symlink_to("../talk.jsonl")
    (memory / "alias.md").symlink_to("target.md")
    Path(os.fsdecode(bytes(memory) + b"/caf\xe9.md")).write_text(note())
    os.mkfifo(memory / "fifo.md")
    configure(write(folder, {"audit.txt": ""}), audit="audit.txt")
    approve_all(folder)  # the files whose encoding was guessed too
    return build(folder, config={"use_directory_urls": request.param}, audit="audit.txt")


@pytest.mark.parametrize("name", ENCODED)
def test_every_encoding_gives_the_same_page(site, name):
    entry, page = site.entry(f"{name}.md"), site.memory(f"{name}.md")
    assert (entry["title"], entry["type"]) == ("Déjà vu", "project")
    assert page.select_one(".am-body").text.strip() == f"{WORDS} Target"


def test_every_name_is_reachable_even_on_a_case_blind_disk(site):
    for number, name in enumerate(NAMES):
        assert site.memory(name).select_one(".am-body").text.strip() == f"I am number {number}."
    paths = [str(path).casefold() for path in site.path.rglob("*")]
    assert len(paths) == len(set(paths))
    assert site.entry("a b#c?.md")["title"] == "Odd"
    assert {"alias.md", "caf?.md"} <= site.files()
    assert site.dead_links() == []


@given(st.lists(st.text("aAbß-_. /é设%İe\u0301", min_size=1, max_size=6), unique=True))
def test_different_files_never_share_a_path(names):
    assert len({file_path(f"{name}.md").casefold() for name in names}) == len(names)


def test_frontmatter_never_steers_mkdocs(site):
    page = site.memory("steer.md")
    assert page.title.text == "Own one - Test"
    assert not page.select_one(".md-sidebar--primary").has_attr("hidden")
    assert "x.html" in page.select_one("details.am-fold:has(dl)").text


@pytest.mark.parametrize("file", ["stray.md", "unclosed.md"])
def test_a_damaged_block_keeps_its_page_and_links(site, file):
    assert site.entry(file)["type"] == "project"
    assert site.entry(file)["links"] == [site.entry("target.md")["url"]]
    assert any(file in line and "frontmatter" in line for line in site.log.splitlines())


@pytest.mark.parametrize(("file", "reason"), UNREADABLE.items())
def test_an_unreadable_file_is_named_in_the_log_and_nowhere_else(site, file, reason):
    assert any(f"/{file}" in line and reason in line for line in site.log.splitlines()), site.log
    assert site.holding(f" {file}") == site.holding(f">{file}") == site.holding(f"/{file}") == []


def test_other_files_are_never_copied(site):
    assert site.holding("DUMPMARK") == []


def test_a_file_deleted_mid_build_is_skipped(tmp_path, monkeypatch):
    memory = write_memory(tmp_path, {"a.md": note(), "gone.md": note()})
    read = notes.read_bytes

    def delete_then_read(path, **options):
        (memory / "gone.md").unlink(missing_ok=True)
        return read(path, **options)

    monkeypatch.setattr(notes, "read_bytes", delete_then_read)
    (project,) = pipeline.read(Settings(sources=(Source(memory),))).projects
    (folder,) = project.folders
    assert [one.file for one in folder.notes] == ["a.md"]
    assert [one.file for one in folder.skipped] == ["gone.md"]
