"""Find the paths and the names from code that a text cites as if they were there."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mkdocs_agent_memory.checks.passages import sentences

_WORD = re.compile(r"[\w.@+~/-]+")
_CODE_SPAN = re.compile(r"`[^`\n]+`")
_NAME = re.compile(r"(?<![\w/-])[A-Za-z_][A-Za-z0-9_]{7,63}(?![\w/-]|\.[a-z]{1,4}\b(?!\())")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
_BECAME = re.compile(r"\S*\s?(?:→|->|=>)")
_INTO_FILE = re.compile(r":\d|#L\d")
_BLOCK_END = re.compile(r"\n[ \t>]*(?:\n|[-*+|#]|\d+[.)] )")
_LEAD_IN = re.compile(
    r"(?m)^(#.*|.*[:：]\**)\n\s*(?:[ \t]*(?:[-*+]|\d+[.)]) .*\n)*[ \t]*(?:[-*+]|\d+[.)]) .*\Z"
)
"""The heading or the line such as "Removed:" above the list in which a text ends."""
_WHY = re.compile(r"\s*\*\*Why\b")
"""Such a paragraph tells how things stood when the lesson was learned."""
_REACH = 400
"""Characters read on each side of a citation."""
_MAX_MENTIONS = 50


def _phrases(words: str, anywhere: str = "(?!)") -> re.Pattern[str]:
    """Compile lists of patterns, parted by commas. Those of `anywhere` need no word boundary."""
    whole, parts = ("|".join(re.split(r",\s+", one.strip())) for one in (words, anywhere))
    return re.compile(rf"""(?i)(?<![^\s*_(\[|/"“:=·—])(?:{whole})(?![\w-]|\(\))|{parts}""")


_GONE = _phrases(
    r"""
    delet\w+, remov\w+, renam\w+, moved, replaced, dropped, retired, obsolete, formerly, no longer,
    used to, gone, rm, git (?:mv|clean), wiped, untrack\w+, purged, reverted, superseded, lost,
    migrated from,
    xóa, xoá, gỡ, đổi tên, видал\w+, прибра\w+, перейм\w+, переїх\w+, викин\w+, екс-\w*,
    удал\w+, переимен\w+, elimina\w+, borra\w+, renombra\w+, entfernt, gelöscht, umbenannt,
    supprim\w+, renomm\w+
    """,
    "삭제, 제거, 폐기, 删除, 移除, 重命名, 废弃, 削除",
)
"""Something was taken away."""

_FORMER = _phrases(
    r"""
    was, were, had, old, former, previous(?:ly)?, legacy, dead, deprecated, instead of, never,
    ex-\w*, bỏ, thay, cũ, бу(?:в|ло|ли), раніше, замість, был[аои]?, раньше
    """
)
"""A sentence tells of a thing as past, or as one to avoid."""

_ELSEWHERE = _phrases(
    r"servers?, hosts?, ssh, remote, vm, vps, containers?, production, prod", "서버, 服务器"
)
"""A file is on some other machine."""


class _Mention(NamedTuple):
    line: int
    sentence: str
    """Without its paths, which may hold any word."""
    knows: bool
    """Whether the words around it say that the thing is gone."""
    points_into: bool


def cited_paths(text: str) -> frozenset[str]:
    words = {word.rstrip(".") for word in set(_WORD.findall(text))}
    return frozenset(word for word in words if "." in word or "/" in word)


def cited_names(text: str) -> frozenset[str]:
    """Find the names in backticks that are made of several words, and so mean nothing else."""
    names = set(_NAME.findall(" ".join(_CODE_SPAN.findall(text))))
    return frozenset(filter(_COMPOUND.search, names))


def lines_with_path(text: str, summary: str, path: str, *, is_code: bool) -> list[int]:
    """List the lines, counted from 0, that cite a path as if it were there.

    In a memory that tells of the removal, only a citation such as `path:12` counts.
    """
    found = list(_mentions(text, rf"(?<![\w.@+~/-]){re.escape(path)}(?![\w/-]|\.\w)"))
    tells_of_it = any(one.knows for one in found) or _GONE.search(_without_paths(summary))
    return [
        one.line
        for one in found
        if not (one.knows or (tells_of_it and not one.points_into))
        and (is_code or not _ELSEWHERE.search(one.sentence))
    ]


def line_with_name(text: str, name: str) -> int | None:
    """Return the first line, counted from 0, that cites a name and does not tell of it as past."""
    found = list(_mentions(text, rf"\b{name}\b"))
    if any(one.knows for one in found):
        return None
    return next((one.line for one in found if not _FORMER.search(one.sentence)), None)


def _mentions(text: str, pattern: str) -> Iterator[_Mention]:
    for match in islice(re.finditer(pattern, text), _MAX_MENTIONS):
        start, end = match.span()
        preceding = text[max(0, start - _REACH) : start]
        before = _BLOCK_END.split(preceding)[-1]
        after = _BLOCK_END.split(text[end : end + _REACH])[0]
        block = before + match[0] + after
        if before.count("~~") % 2 or (_WHY.match(before) and not _INTO_FILE.match(after)):
            continue
        spans = list(sentences(block))
        at = next(n for n, (_, stop) in enumerate(spans) if stop > len(before))
        own, *rest = (block[a:b] for a, b in (spans[at], *spans[max(0, at - 1) :]))
        # A sentence that cites nothing else may still be about this, as in "It was deleted."
        about_it = [own, *(one for one in rest if "`" not in one and "/" not in one)]
        if lead_in := _LEAD_IN.search(preceding):
            about_it.append(lead_in[1])
        knows = _GONE.search(_without_paths(" ".join(about_it))) or _BECAME.match(after)
        line = text.count("\n", 0, start)
        yield _Mention(line, _without_paths(own), bool(knows), bool(_INTO_FILE.match(after)))


def _without_paths(text: str) -> str:
    return _WORD.sub(
        lambda word: "" if "/" in word[0] or "." in word[0].rstrip(".") else word[0], text
    )
