"""What `serve` keeps between rebuilds never shows. REBUILD_SEEDS=20 tries more series of edits."""

import os
import random
import shutil
from dataclasses import dataclass, field

import pytest
from support.site import (
    SAMPLE,
    SHOP,
    build,
    commit,
    configure,
    eventually,
    note,
    serving,
    write,
    write_memory,
)

from stress.served import assert_as_cold_start, contents, differences, fetch_all, urls

NAMES = ("deploy", "cache", "queue", "sub/login", "backup", "billing", "alerts", "sub/tokens")
WORDS = """orders retry worker nightly schema region ledger replica invoice rollback staging
timeout webhook cursor bucket quota tenant index export review""".split()  # noqa: SIM905
EVERY = 3 if "REBUILD_SEEDS" in os.environ else 5
"""Edits between two comparisons."""
SOURCES = ["projects", "repository"]
OPTIONS = (
    {"exclude": ["*/cache.md", "*/sub/**"]},
    {"withhold_types": ["feedback"]},
    {"mask": {"patterns": ["ledger|replica"]}},
    {"projects": {"shop": {"name": "The store", "url": "store"}}},
    {"mount": "eng/notes"},
    {"checks": {"disable": ["unwritten-link"]}, "history": {"publish_diffs": True}},
    {"config": {"use_directory_urls": False}},
    {"config": {"site_name": "Renamed", "copyright": "Ours"}},
)


@dataclass
class Memory:
    body: str
    keys: dict = field(default_factory=dict)


class Folder:
    """Memories that depend on each other in every way. Each edit returns what it did."""

    def __init__(self, path, seed):
        self.path, self.random = path, random.Random(seed)
        self.memories, self.labels, self.written, self.options = {}, {}, {}, {}
        for slug, names in ((SHOP, NAMES[:6]), ("-home-dev-blog", NAMES[:3])):
            for name in names:
                self._create((slug, name))
        for _ in range(3):
            self.copy()
        self.password = "".join(self.random.sample("bcdfghjkmnpq", 9)) + "7"
        self.memories[SHOP, "backup"].body += f"\n\nThe snapshot is {self.password}."
        self.save()
        self.instruct()
        configure(path, sources=SOURCES)

    def save(self):
        files = {}
        for (slug, name), memory in self.memories.items():
            files[f"{slug}/memory/{name}.md"] = note(memory.body, **memory.keys)
        for (slug, name), label in self.labels.items():
            index = f"{slug}/memory/MEMORY.md"
            files[index] = files.get(index, "# Index\n\n") + f"- [{label}]({name}.md) - {label}\n"
        for name in self.written.keys() - files.keys():
            (self.path / "projects" / name).unlink()
        for name, text in files.items():
            if self.written.get(name) != text:
                write(self.path / "projects", {name: text})
        self.written = files

    def add(self):
        return self._create(self._free())

    def edit(self):
        key = self._any()
        self.memories[key].body = self._body()
        return key

    def describe(self):
        key = self._any()
        self.memories[key].keys |= self._labelling() | {"name": self._words(3)}
        return key

    def copy(self):
        """Nearly the same text, with another number: a conflict."""
        source = self._any()
        target = self.random.choice([key for key in self.memories if key != source])
        self.memories[target].body = self.memories[source].body.replace(" seconds", "0 seconds")
        return source, target

    def rename(self):
        old, new = self._any(), self._free()
        self.memories[new] = self.memories.pop(old)
        return old, new

    def delete(self):
        key = self._any()
        del self.memories[key]
        return key

    def change_type(self):
        key = self._any()
        keys = self.memories[key].keys
        keys["type"] = "project" if keys["type"] == "user" else "user"
        return key

    def toggle_private(self):
        key = self._any()
        keys = self.memories[key].keys
        if not keys.pop("private", None):
            keys["private"] = "true"
        return key

    def retitle(self):
        key = self._any()
        self.labels[key] = self._words(3)
        return key

    def add_project(self):
        slug = f"-home-dev-app{self.random.randrange(10**6)}"
        return [self._create((slug, name)) for name in NAMES[:2]]

    def label_secret(self):
        """From now on, it is also masked where it stands without a label, and once stood."""
        key = self._any()
        self.memories[key].body += f"\n\nDB_PASSWORD={self.password}"
        return key

    def commit(self):
        commit(self.path / "projects")
        return self.edit()

    def instruct(self):
        flag = self.random.choice(("true", "false"))
        files = {
            "CLAUDE.md": f"{self._words(9)} @rules.md and [more](sub/AGENTS.md)\n",
            "rules.md": note(self._words(9), private=flag),
            "sub/AGENTS.md": f"{self._words(9)} [[deploy]]\n",
        }
        return write(self.path / "repository", files)

    def reconfigure(self):
        self.options = self.random.choice([one for one in OPTIONS if one != self.options])
        configure(self.path, sources=SOURCES, **self.options)
        return self.options

    def _create(self, key):
        kind = self.random.choice(("project", "feedback", "reference"))
        self.memories[key] = Memory(self._body(), {"type": kind, **self._labelling()})
        self.labels[key] = self._words(2)
        return key

    def _any(self):
        return self.random.choice([key for key in self.memories if key[0] == SHOP] * 3 + [
            *self.memories
        ])  # fmt: skip

    def _free(self):
        names = [*NAMES, f"extra{self.random.randrange(10**6)}"]
        return SHOP, next(name for name in names if (SHOP, name) not in self.memories)

    def _words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def _labelling(self):
        tags = ", ".join(self.random.sample(WORDS[:4], 2))
        return {"description": self._words(6), "tags": f"[{tags}]"}

    def _body(self):
        a, b, c, d = self.random.sample(NAMES, 4)
        return (
            f"{self._words(40)} after {self.random.randrange(1, 99)} seconds.\n\n"
            f"See [[{a}]], [[{b}#Steps]] and [this]({c}.md) on {self._words(3)}.\n\n"
            f"![[{d}{self.random.choice(('', '#Steps'))}]]\n\n"
            f"## {self.random.choice(('Steps', 'Steps', 'Other'))}\n\n{self._words(12)}"
        )


EDITS = (
    *(Folder.add, Folder.edit, Folder.describe, Folder.copy, Folder.rename, Folder.delete),
    *(Folder.change_type, Folder.toggle_private, Folder.retitle, Folder.add_project),
    *(Folder.reconfigure, Folder.edit, Folder.label_secret, Folder.commit, Folder.instruct),
)


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", pytest.param("0.0.0.0", marks=pytest.mark.long)],
    ids=["local", "published"],
)
@pytest.mark.parametrize("seed", range(int(os.environ.get("REBUILD_SEEDS", "1"))))
def test_any_series_of_edits_gives_the_site_of_a_cold_start(tmp_path, host, seed):
    folder = Folder(tmp_path, f"{host} {seed}")
    story, seen = [], urls(tmp_path)
    with serving(tmp_path, host=host) as server:
        fetch_all(server, seen)
        for edit in folder.random.sample(EDITS, len(EDITS)):
            before = server.log.count("Reloading browsers")
            story.append(f"{edit.__name__}: {edit(folder)}")
            written = folder.written
            folder.save()
            if folder.written != written or edit in (Folder.reconfigure, Folder.instruct):
                eventually(lambda n=before: server.log.count("Reloading browsers") > n)
            if len(story) % EVERY == 0:
                assert_as_cold_start(server, tmp_path, seen, host, story)


def test_an_old_diff_masks_a_password_once_another_file_labels_it(tmp_path):
    password = "".join(random.Random(0).sample("bcdfghjkmnpq", 9)) + "7"
    memory = write_memory(tmp_path, {"a.md": note(f"Log in with {password}.")})
    for text in ("Ask for a login.", "Use single sign-on."):
        commit(memory)
        write(memory, {"a.md": note(text)})
    configure(tmp_path)
    with serving(tmp_path) as server:
        assert password in server.get("memory/projects/shop/a/")
        write(memory, {"b.md": note(f"DB_PASSWORD={password}")})
        eventually(lambda: server.get("memory/projects/shop/b/"))
        assert password not in server.get("memory/projects/shop/a/")


@pytest.mark.parametrize("seeds", ["12", pytest.param("13", marks=pytest.mark.long)])
def test_two_builds_give_the_same_bytes(tmp_path, monkeypatch, seeds):
    folder = Folder(tmp_path, 0)
    shutil.copytree(SAMPLE, tmp_path / "projects", dirs_exist_ok=True)
    commit(tmp_path)
    for edit in EDITS:
        if edit is not Folder.commit:
            edit(folder)
    folder.save()
    commit(tmp_path, author="Bo", date="2026-03-09T10:00:00Z")
    sites = []
    for seed in seeds:
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        config = {"site_url": "https://example.com/"}
        sites.append(contents(build(tmp_path, config=config, history={"publish_diffs": True}).path))
    assert differences(*sites) == []
