"""Text that was withheld is never published, unless the user unmarked it."""

import itertools
import json
import random
import shutil

import pytest
from click.testing import CliRunner
from support.site import commit, configure, everything_in, git, note, write

from mkdocs_agent_memory.cli import main

MARKS = (
    {"private": "true"},
    {"type": "user"},
    {"draft": "true"},
    {"publish": "false"},
)
OPTIONS = {"exclude": ["acme_co", "shop/incident-*"], "history": {"publish_diffs": True}}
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
        self.site, self.mine = laptop.team.parent, f"zq{laptop.author.lower()}"
        self.secret, self.words = {f"{self.mine}client"}, {}
        self.lines = {"MEMORY.md": [], "MEMORY-old.md": []}
        self.waiting, self.approved = {}, {}
        """The marker word of each other project, by its name."""
        laptop.takes_all = False
        self.memory = laptop.project(
            "work/my-shop", {"always.md": note(), "also.md": note()}, "git@host.example:t/shop.git"
        )
        self.checkouts = [laptop.home / "work/my-shop", laptop.home / "clients/big/acme_co"]
        laptop.project("clients/big/acme_co", {"deal.md": note(f"{self.mine}client")})
        for _ in range(4):
            self.add()
        self.add("incident-1")
        self.secret.add(self.words.pop("incident-1"))
        self.mark()
        self._approve("shop")
        self.start_project()

    def start_project(self):
        """Both people get a project at the very same path, which has nothing else in common."""
        name = f"side{len(list(self.laptop.home.glob('.claude/projects/-work-*')))}"
        self.waiting[name] = word = f"{self.mine}{name}x"
        write(self.laptop.home / f".claude/projects/-work-{name}/memory", {"a.md": note(word)})
        self.secret.add(word)

    def say_yes(self):
        if self.waiting:
            name = self.random.choice(sorted(self.waiting))
            self._approve(name)
            self.approved[name] = self.waiting.pop(name)
            self.secret.remove(self.approved[name])

    def take_back(self):
        if self.approved:
            name = self.random.choice(sorted(self.approved))
            self._run(self.site, "audit", "--revoke", f"work-{name}", status=None)
            self.secret.add(self.approved.pop(name))
            self.collect()

    def hide_password(self):
        """Its label is in a private passage, and another memory repeats it without one."""
        password = f"maple{self.random.randrange(10**4, 10**5)}"
        passage = f"Open.\n<!-- private -->\npassword: {password}\n<!-- /private -->"
        folder = self.random.choice(sorted(self.laptop.home.glob(".claude/projects/*/memory")))
        number = len(self.secret)
        write(folder, {f"vault{number}.md": note(passage)})
        write(self.memory, {f"repeat{number}.md": note(f"We use {password} there.")})
        self.secret.add(password)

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
        self.laptop.collect(cwd=self.site)
        self.check(self.laptop.team)
        if not (self.site / ".git").exists() or git(self.site, "status", "--porcelain", "team"):
            commit(self.site)
        self._run(self.site, "build")
        self.check(self.site / "site")

    def build(self):
        folder = self.laptop.home / "own"
        configure(folder, sources=None, audit=str(self.site / "audit.txt"), **OPTIONS)
        self._run(folder, "build")
        self.check(folder / "site")

    def check(self, folder):
        text = everything_in(folder)
        assert {word for word in self.secret if word.encode() in text} == set()
        public = {*self.words.values(), *self.approved.values()} - self.secret
        assert {word for word in public if word.encode() not in text} == set()

    def _approve(self, name):
        pending = json.loads(self._run(self.site, "audit", "--format", "json", status=1))["pending"]
        (item,) = (
            one
            for one in pending
            if one["places"][0]["project"].endswith(name) and one["kind"] == "project"
        )
        self._run(self.site, "audit", "--approve", item["id"], status=None)

    def _run(self, folder, *arguments, status=0):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(self.laptop.home))
            patch.chdir(folder)
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code in ([0, 1] if status is None else [status]), result.output
        return result.stdout

    def _any(self):
        return self.random.choice(sorted(self.words))


ACTIONS = (
    *(User.mark, User.mark, User.unmark, User.rename, User.rename, User.delete, User.link_out),
    *(User.move_checkout, User.move_checkout, User.commit, User.commit, User.collect, User.build),
    *(User.start_project, User.say_yes, User.say_yes, User.take_back, User.hide_password),
)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 6))]
)
def test_no_series_of_actions_publishes_what_was_withheld(laptop, team, seed):
    write(team.parent, {"team/.gitkeep": "", "audit.txt": "", ".gitignore": "site\n"})
    configure(team.parent, sources=["team"], audit="audit.txt", **OPTIONS)
    users = [User(laptop(name.lower(), name), f"{name}{seed}") for name in ("Ann", "Bob")]
    steps = list(itertools.product(users, ACTIONS))
    random.Random(seed).shuffle(steps)
    collects = [(user, User.collect) for user in users]
    for user, action in (*collects, *steps, *collects, *((user, User.build) for user in users)):
        print(user.laptop.author, action.__name__)
        action(user)
    for user in users:  # what one did last took nothing from the other, and let nothing out
        user.check(team.parent / "site")
