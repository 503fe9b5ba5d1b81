"""Tell an entry of a list of memories from a passing mention of one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.text import WITHHELD
from mkdocs_agent_memory.core.view import Prose, Target
from mkdocs_agent_memory.links.resolver import fold, stem
from mkdocs_agent_memory.sources.walk import is_image

MENTION = re.compile(
    rf"{WITHHELD}|\[\[[^\[\]\n]+\]\]|\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*+\]\([^\n)]*\)"
    r"|`[^`\s]+\.md`|(?<![\w./-])[\w./-]{1,250}\.md\b"
)
"""A link or a file's name, in text that need not have been parsed."""

_MAX_LINE = 4000
_MARKER = r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++(?:\[.\] )?|#{1,6} )?"
_LABEL = r"(?![\W_]*(?i:see|also|cf|via|from|source)\b)[^\n\[\]`:：‹]{1,48}[:：]"
_START = re.compile(rf"{_MARKER}(?:{_LABEL})?(?:[^\w(\n]|_)*")
_JOINED = re.compile(r"\[[^\[\]\n]*\]\([^()\s]*\) (?:and|or|&|\+) ")
"""As in `- [A](a.md) and [B](b.md)`, where both have an entry."""
_CELL_START = re.compile(r"(?:^|\|)(?:[^\w(|]|_)*$")
_SEPARATOR = re.compile(r"[ \t]*(?:[·•;,、|]| /)[ \t]*(?=[*_]*$)")
_NAME_AND_HOOK = re.compile(r"[*_]*[ \t]*(?:$|\.$|[-–—:：(（→])")
_HOOK = re.compile(r"[*_]*[ \t]*(?::\s|[-–—：(（|])[^\n]{0,200}?\w")
_MEMORY_PATH = re.compile(r"(?:\./)?\w[^:]*\.md")
_ITEM = re.compile(r"[ \t]*(?:[-*+] |\d{1,9}[.)] |\|)")
_CONTENT = re.compile(r"(?!#|[ \t]).*\w")
_NAME = re.compile(r"(?<![\w-])[^\W_]++(?:(?:[-_][^\W_]++)++|(?=\.md\b))")
_LISTED_WORD = re.compile(
    r"(?m)^ {0,8}(?:[-*+|]|\d{1,9}[.)]) {1,4}"
    r"[*_`]{0,3}([^\W_]++)[*_`]{0,3} ?(?:$|[-–—:：(（|](?!\w))|`([^\W_]++)`"
)
"""A name of one word is an ordinary word, unless it is all of an entry's head, or code."""
_GLOB = re.compile(
    r"(?<![\w./-])\w[\w./-]{0,99}(?:(?:\*[\w./-]{0,40}){1,3}(?<=\.md)|(?<=[-_/])\*(?![\w*.])|/(?![\w*./-]))"
)
_RANGE = re.compile(r"`([\w-]{1,40}?)\d[\w*.-]{0,60}` ?(?:…|\.\.\.?|–|to|through) ?`\1\d")
"""As in "`day1.md` to `day9.md`", which stands for the whole numbered series."""
_MAX_GLOBS = 200
_STARTS_AS_INDEX = re.compile("(?i)memory|index")
_INDEX_NAME = re.compile(r"(?i)(?:^|/)(?:memory[\W_][^/]*|(?:[^/]*[\W_])?(?:index|hub|moc))\.md$")


def is_named_as_index(file: str) -> bool:
    return _INDEX_NAME.search(file) is not None


def lists_memories(prose: Prose) -> bool:
    """Tell whether a text has an entry for a memory, or had one for a withheld one."""
    text = prose.text.value
    starts = [link.start for link, target in prose.links() if target.kind == "memory"]
    starts += (mark.start() for mark in re.finditer(WITHHELD, text))
    return any(starts_entry(text, start) for start in starts)


def is_a_listing(prose: Prose, file: str) -> bool:
    """Tell whether a memory is a further index: by its name, or as most lines are entries."""
    text = prose.text.value
    lines = text.split("\n")
    entries = {
        link.line
        for link, target in prose.links()
        if target.kind in ("memory", "missing")
        and _ITEM.match(lines[link.line])
        and starts_entry(text, link.start)
    }
    if (
        entries
        and is_named_as_index(file)
        and (len(entries) > 2 or _STARTS_AS_INDEX.match(stem(file)))
    ):
        return True
    return 2 * len(entries) > sum(bool(_CONTENT.match(line)) for line in lines)


def named_without_link(text: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """Find an index's folded names such as `phase-1`, and its globs and folders such as `old/`."""
    globs = [glob + "*" * glob.endswith("/") for glob in _GLOB.findall(text)]
    globs += [f"{series}[0-9]*" for series in _RANGE.findall(text)]
    names = [*_NAME.findall(text), *map("".join, _LISTED_WORD.findall(text))]
    return frozenset(map(fold, names)), tuple(dict.fromkeys(globs))[:_MAX_GLOBS]


def is_dangling(text: str, link: Link, target: Target, *, is_index: bool) -> bool:
    """Tell whether the link is an entry for a memory that has no file."""
    if target.keys or is_image(link.target):
        return False
    has_hook = _HOOK.match(text, link.end) is not None
    if target.kind == "missing":
        if starts_entry(text, link.start):
            return is_index or bool(link.label) or has_hook
        return is_index and (link.kind != "wiki" or bool(link.label) or _is_first_link(text, link))
    # `notes/plan.md` may be a memory whose whole folder is gone. `README.md` is a repository's.
    could_be_memory = _MEMORY_PATH.fullmatch(link.target) and not stem(link.target).isupper()
    is_listed = has_hook and "/" not in link.target and _ITEM.match(_before(text, link.start))
    is_entry = link.kind == "markdown" or bool(is_listed)
    return bool(could_be_memory) and is_entry and starts_entry(text, link.start)


def starts_entry(text: str, start: int) -> bool:
    """Tell whether the link at `start` is what its line, table cell or part of a line is about."""
    before = _before(text, start)
    if len(before) == _MAX_LINE:
        return False
    if before.lstrip().startswith("|"):
        return _CELL_START.search(before[-40:]) is not None
    if _START.fullmatch(_JOINED.sub("", before)):
        return True
    line = before + text[start : start + _MAX_LINE].partition("\n")[0]
    return any(not before[a:].strip("*_") for a, _ in packed(line) if a <= len(before))


def packed(line: str) -> list[tuple[int, int]]:
    """Return the span of each entry in a line of several, as `- [A](a.md) — hook · [B](b.md)`.

    A line whose links are joined by words has none, since those words may be about any of them.
    """
    mentions = list(MENTION.finditer(line))
    if len(mentions) < 2 or not _START.fullmatch(line, 0, mentions[0].start()):
        return []
    spans = list(_packed_spans(line, mentions))
    is_list = all(_NAME_AND_HOOK.match(line[mention.end() : end]) for mention, _, end in spans)
    return [(start, end) for _, start, end in spans] if is_list and len(spans) > 1 else []


def _is_first_link(text: str, link: Link) -> bool:
    """Tell whether it is a list item's first link, and so its entry rather than a mention."""
    before = _before(text, link.start)
    return _ITEM.match(before) is not None and not MENTION.search(before)


def _before(text: str, start: int) -> str:
    return text[max(0, start - _MAX_LINE) : start].rpartition("\n")[2]


def _packed_spans(
    line: str, mentions: list[re.Match[str]]
) -> Iterator[tuple[re.Match[str], int, int]]:
    first = mentions[0]
    start = len(line[: first.start()].rstrip("*_"))
    for before, mention in pairwise(mentions):
        if gap := _SEPARATOR.search(line, max(before.end(), mention.start() - 16), mention.start()):
            yield first, start, gap.start()
            first, start = mention, gap.end()
    yield first, start, len(line.rstrip())
