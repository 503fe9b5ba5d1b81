"""Input made to be slow. Each case takes a size in characters and gives a repository's files."""

import random
from collections.abc import Callable
from itertools import count

from stress.limits import MEMORY, memory
from support.site import note

Files = dict[str, str]
_HIDDEN = memory(note(type="user"), "user_role.md")


def ordinary(size: int, seed: int = 0) -> str:
    chance = random.Random(seed)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(3000)]
    shapes = ("{}.\n\n", "{}.\n\n", "- {} `code`\n- **More** of it\n\n", "## Part\n\n{}.\n\n")
    return _numbered(
        lambda _: chance.choice(shapes).format(" ".join(chance.choices(words, k=40))), size
    )


def _numbered(piece: Callable[[int], str], size: int) -> str:
    pieces, total = [], 0
    for number in count():
        pieces.append(piece(number))
        total += len(pieces[-1])
        if total >= size:
            break
    return "".join(pieces)[:size]


def _repeated(unit: str, start: str = "", end: str = "", name: str = "a.md") -> Callable:
    """`§` counts up. A withheld file lies beside the text, so that its traces are looked for."""

    def files(size: int) -> Files:
        text = _numbered(lambda number: unit.replace("§", str(number)), size)
        return _HIDDEN | memory(start + text + end, name)

    return files


def _index(unit: str, start: str = "") -> Callable:
    return _repeated(unit, start, "\n\n- [Role](user_role.md)\n", "MEMORY.md")


def _frontmatter(unit: str, start: str = "") -> Callable:
    """As many blocks, each just under the limit, as make up the size."""
    block = _numbered(lambda number: unit.replace("§", str(number)), 65_000)
    text = f"---\n{start}{block}\n---\nText."
    return lambda size: {f"{MEMORY}{n}.md": text for n in range(max(1, size // 65_000))}


def _heading_links(size: int) -> Files:
    headings = _numbered(lambda n: f"## Part number {n}\n\n", size // 2)
    return memory(headings, "b.md") | memory(_numbered(lambda n: f"[[b#Gone {n}]] ", size // 2))


def _near_copies(size: int) -> Files:
    text = ordinary(170)
    return {f"{MEMORY}{n}.md": f"Wait {n} seconds. {text}" for n in range(size // 200)}


def _embed_bomb(size: int) -> Files:
    text = "".join(f"![[{n}]]\n\n" for n in range(50))
    return {f"{MEMORY}{n}.md": text + ordinary(size // 50, n) for n in range(50)}


def _globs(size: int) -> Files:
    rule = note(paths="[" + ", ".join(f'"{"**/*a" * 15}{{b,c}}{n}"' for n in range(100)) + "]")
    files = {f".claude/rules/{n}.md": rule for n in range(max(1, size // 100_000))}
    return files | {f"{'aaaaaaaa/' * 20}{n}": "" for n in range(size // 5000)} | memory("Text.")


def _imports(size: int) -> Files:
    text = _numbered(lambda n: f"@{n % 50}.md ", size // 50)
    return {f"{n}.md": text for n in range(50)} | {"CLAUDE.md": text} | memory("Text.")


CASES: dict[str, Callable[[int], Files]] = {
    "parser: one line": lambda size: memory(" ".join(ordinary(size).replace("#", "").split())),
    "parser: 50,000 [": lambda _: memory("[" * 50_000),
    "parser: 5,000 >": lambda _: memory(">" * 5000 + " deep"),
    "parser: brackets": _repeated("[[a|![]("),
    "parser: emphasis": _repeated("*a **b _c "),
    "parser: table cells": _repeated("|a|b|c|d|\n", "|a|b|c|d|\n|-|-|-|-|\n"),
    "parser: list items": _repeated("- a\n"),
    "parser: nested items": _repeated("- - - - - - - - a\n"),
    "parser: equal headings": _repeated("# a\n"),
    "parser: tags": _repeated("<details><u>"),
    "parser: spaces": _repeated(" \t", "a", "b"),
    "frontmatter: keys": _frontmatter("k§: v\n"),
    "frontmatter: brackets": _frontmatter('k: ["{\n'),
    "frontmatter: tags": _frontmatter("t§, ", "tags: "),
    "frontmatter: title": _frontmatter("*[a ", "name: "),
    "masker: labels": _repeated("password="),
    "masker: secrets": _repeated("token: aB3x§Zq9Lm7Kp2w\n"),
    "masker: URLs": _repeated("a://b:c"),
    "masker: key headers": _repeated("-----BEGIN " + "PRIVATE KEY-----\n"),
    "passages: markers": _repeated("<!-- private -->a<!-- /private -->b"),
    "passages: open markers": _repeated("<!-- private: ", "a"),
    "passages: dashes": _repeated("-", "a <!-- private: "),
    "passages: spaces": _repeated(" ", "a <!-- private"),
    "passages: open fences": _repeated("~~~a\n", end="<!-- a -->"),
    "passages: backticks": _repeated("`", end=" ` <!-- a -->"),
    "passages: code spans": _repeated("`a` ", end="<!-- a -->"),
    "traces: links": _repeated("[a](user_role.md) [[user_role]] "),
    "traces: nested links": lambda size: (
        _HIDDEN | memory("[" * (size // 16) + "a" + "](user_role.md)" * (size // 16))
    ),
    "traces: names": _repeated("a.b-c_", end=" b.md"),
    "index: withheld entries": _index("- [A](user_role.md) hook\n"),
    "index: bare names": _index("user_role "),
    "index: headings": _index("## a§\n"),
    "index: wrapped entry": _index("\n[a", "*" * 50_000),
    "links: headings": _heading_links,
    "links: unwritten": _repeated("[[name-§]] "),
    "links: one target": lambda size: memory("[[b]] " * (size // 6)) | memory("Text.", "b.md"),
    "links: embeds": _embed_bomb,
    "search: one word": _repeated("a"),
    "search: distinct words": _repeated("w§x "),
    "search: Chinese": lambda size: memory("部署前先备份数据库" * (size // 27)),
    "checks: near-copies": _near_copies,
    "context: globs": _globs,
    "context: imports": _imports,
}

DIFFS: dict[str, Callable[[int], str]] = {
    "diff: rewritten": lambda version: ordinary(199_000, version),
    "diff: two words": lambda version: " ".join(random.Random(version).choices("ab", k=99_000)),
    "diff: two lines": lambda version: "\n".join(random.Random(version).choices("ab", k=99_000)),
    "diff: past the limit": lambda version: ordinary(201_000, version),
}
"""The text of each version of one memory."""
