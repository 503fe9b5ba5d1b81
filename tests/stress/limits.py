"""Input at each stated limit and just past it. benchmarks/stress.py runs these too."""

from collections.abc import Callable
from typing import NamedTuple

from support.site import note

MB = 1024 * 1024


class Limit(NamedTuple):
    size: int
    files: Callable[[int], dict[str, str]]
    """Paths are relative to a repository, whose memory is in MEMORY."""
    within: str
    """In the site at the limit, and not past it."""
    beyond: str = ""
    """In the site or the findings past the limit, and not at it."""


MEMORY = ".claude/memory/"


def memory(text, name="a.md"):
    return {MEMORY + name: text}


def _file(size):
    return memory(("Quokka\n\n" + "Some words of a note.\n" * (size // 22 + 1))[:size])


def _frontmatter(size):
    return memory("Text.", "b.md") | memory(f"---\nx: {'y' * (size - 4)}\n---\nQuokka")


def _embed_chain(levels):
    files = {f"{MEMORY}{n}.md": f"![[{n + 1}]]" for n in range(levels)}
    return files | memory("End.", f"{levels}.md")


def _embeds(count):
    files = {f"{MEMORY}{n}.md": f"Text {n}." for n in range(count)}
    return files | memory("\n\n".join(f"![[{n}]]" for n in range(count)))


def _embedded(size):
    return memory("![[b]]") | memory("w" * (size - len("<p></p>\n")), "b.md")


def _imports(hops):
    files = {f"{n}.md": f"@{n + 1}.md" for n in range(1, hops)}
    return files | {"CLAUDE.md": "@1.md", f"{hops}.md": "Quokka"} | memory("Text.")


def _fence(size, line=100):
    code = (("#" * line + "\n") * size)[: size - 1]
    return memory(f"```python\n{code}\n```")


def _rule(glob):
    files = {".claude/rules/r.md": note(paths=f'["{glob}"]'), "a" * 40: ""}
    return files | memory("Text.")


def _tags(count):
    return memory(note(tags="".join(f"t{n}, " for n in range(count - 1)) + "quokka"))


def _nested_value(levels):
    return memory(note(x="".join(f"\n{' ' * n}k:" for n in range(1, levels + 1)) + " 1"))


_HIGHLIGHTED = '<span class="c1">'
LIMITS = {
    "file size": Limit(5 * MB, _file, "Quokka", "larger than 5 MB"),
    "frontmatter size": Limit(64 * 1024, _frontmatter, "Quokka", "larger than 64 KB"),
    "frontmatter depth": Limit(16, _nested_value, "", "more than 16 deep"),
    "folder depth": Limit(
        16,
        lambda n: memory("Text.") | memory("Quokka", "d/" * n + "a.md"),
        "Quokka",
        "folders deep",
    ),
    "tags": Limit(50, _tags, "#quokka"),
    "nested quotes": Limit(32, lambda n: memory(">" * n + " Quokka"), "", "&gt; Quokka"),
    "nested lists": Limit(16, lambda n: memory("- " * n + "Quokka"), "", "<li>- Quokka"),
    "parentheses": Limit(
        4, lambda n: memory(f"[Quokka](//e.org/{'(' * n}{')' * n})"), ">Quokka</a>"
    ),
    "fence size": Limit(8000, _fence, _HIGHLIGHTED),
    "fence line": Limit(500, lambda n: _fence(1000, n), _HIGHLIGHTED),
    "embed depth": Limit(3, _embed_chain, "", "nested too deeply"),
    "embed count": Limit(20, _embeds, "", "too much for one page"),
    "embed size": Limit(50_000, _embedded, "", "too much for one page"),
    "imports": Limit(4, _imports, "Quokka"),
    "index lines": Limit(
        200, lambda n: memory("- line\n" * n, "MEMORY.md"), "", "Its end is not loaded"
    ),
    "index size": Limit(
        25_000, lambda n: memory("w" * n, "MEMORY.md"), "", "Its end is not loaded"
    ),
    "glob length": Limit(
        512, lambda n: _rule("{" + "b" * (n - 5) + ",a*}"), "", "too long or complex"
    ),
    "glob wildcards": Limit(32, lambda n: _rule("a*" * n), "", "too long or complex"),
    "glob expansions": Limit(
        64,
        lambda n: _rule("{" + "".join(f"{i}," for i in range(n - 1)) + "a*}"),
        "",
        "too long or complex",
    ),
}
