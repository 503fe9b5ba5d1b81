"""Text that was withheld is never published, unless the user unmarked it."""

import os
import random
import shutil

import pytest
from click.testing import CliRunner
from support.site import commit, configure, git, holding, note, write

from mkdocs_agent_memory.cli import main

MARKS = (
    {"private": "true"},
    {"type": "user"},
    {"draft": "true"},
    {"publish": "false"},
)
ENTRIES = (
    "- [{word} title]({name}.md) — {word} hook",
    "- [Always](always.md) · [{word}]({name}.md) — {word} · [Also](also.md) — also",
    "- [[{name}]]: {word} hook",
    "| `{name}.md` | {word} hook |",
)


class User:
    """Acts on a laptop, and knows which marker words must not be seen anywhere."""

    def __init__(self, laptop, seed):
        self.laptop, self.random = laptop, random.Random(seed)
        self.site = laptop.team.parent
        self.secret, self.words, self.lines = (
            {"zqclient"},
            {},
            {"MEMORY.md": [], "MEMORY-old.md": []},
        )
        self.memory = laptop.project(
            "work/my-shop", {"always.md": note(), "also.md": note()}, "git@host.example:t/shop.git"
        )
        self.checkouts = [laptop.home / "work/my-shop", laptop.home / "clients/big/acme_co"]
        laptop.project("clients/big/acme_co", {"deal.md": note("zqclient")})
        self.options = {
            "exclude": ["acme_co", "shop/incident-*"],
            "history": {"publish_diffs": True},
        }
        for _ in range(4):
            self.add()
        self.add("incident-1")
        self.secret.add(self.words.pop("incident-1"))
        self.mark()

    def add(self, name=None):
        number = self.random.randrange(10**6)
        name, word = name or f"n{number}", f"zq{number}x"
        self.words[name] = word
        write(self.memory, {f"{name}.md": note(f"{word} text.", description=word)})
        index = self.random.choice(list(self.lines))
        self.lines[index].append(self.random.choice(ENTRIES).format(name=name, word=word))
        write(self.memory, {index: "\n\n".join(["- [Always](always.md)", *self.lines[index], ""])})

    def mark(self):
        name = self._any()
        text = note(f"{self.words[name]} text.", **self.random.choice(MARKS))
        write(self.memory, {f"{name}.md": text})
        self.secret.add(self.words[name])
        if (self.memory / ".git").exists():  # of a mark that git never saw, no trace is left
            self.commit()

    def unmark(self):
        name = self._any()
        write(self.memory, {f"{name}.md": note(f"{self.words[name]} text.")})
        self.secret.discard(self.words[name])

    def rename(self):
        name = self._any()
        (self.memory / f"{name}.md").rename(self.memory / f"r{name}.md")
        self.words[f"r{name}"] = self.words.pop(name)

    def delete(self):
        name = self._any()
        (self.memory / f"{name}.md").rename(self.laptop.home / f"{name}.md")
        del self.words[name]
        self.add()

    def link_out(self):
        name = self._any()
        file = self.memory / f"{name}.md"
        file.symlink_to(file.rename(self.laptop.home / file.name))
        self.secret.add(self.words.pop(name))
        self.add()

    def move_checkout(self):
        if self.checkouts:
            checkout = self.checkouts.pop(self.random.randrange(len(self.checkouts)))
            shutil.move(checkout, self.laptop.home / f"moved-{len(self.checkouts)}")

    def commit(self):
        if not (self.memory / ".git").exists() or git(self.memory, "status", "--porcelain"):
            commit(self.memory)

    def collect(self):
        configure(self.site, sources=["team"], **self.options)
        self.laptop.collect(cwd=self.site)
        self._check(self.laptop.team)
        if not (self.site / ".git").exists() or git(self.site, "status", "--porcelain", "team"):
            write(self.site, {".gitignore": "site\n"})
            commit(self.site)
        self._build(self.site)

    def build(self):
        configure(self.laptop.home / "own", sources=None, **self.options)
        self._build(self.laptop.home / "own")

    def _build(self, folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(self.laptop.home))
            patch.chdir(folder)
            result = CliRunner().invoke(main, ["build"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        self._check(folder / "site")

    def _check(self, folder):
        assert {word: found for word in self.secret if (found := holding(folder, word))} == {}
        assert all(holding(folder, word) for word in set(self.words.values()) - self.secret)

    def _any(self):
        return self.random.choice(sorted(self.words))


ACTIONS = (
    *(User.mark, User.mark, User.unmark, User.rename, User.rename, User.delete, User.link_out),
    *(User.move_checkout, User.move_checkout, User.commit, User.commit, User.collect, User.build),
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ACTION_SEEDS", "3"))))
def test_no_series_of_actions_publishes_what_was_withheld(ann, seed):
    user = User(ann, seed)
    for action in (
        User.collect,
        *user.random.sample(ACTIONS, len(ACTIONS)),
        User.collect,
        User.build,
    ):
        print(action.__name__)
        action(user)
