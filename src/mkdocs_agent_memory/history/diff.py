"""Word-level differences, at a cost and a size that are bounded whatever the input."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

MAX_SHOWN = 4000
"""The most characters that one diff shows."""
_CONTEXT = 110
_STEPS_PER_ITEM = 40
_MAX_STEPS = 100_000
# Chinese and Japanese have no spaces, so each character is a word.
_TOKEN = re.compile(
    r"(?:‹\w+›|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:['’.][^\W\u3040-\u9fff]+)*|\S)\s*|\s+"
)

Role = Literal["same", "removed", "added", "skipped", "cut"]


class Piece(NamedTuple):
    role: Role
    """`skipped` stands for unchanged text, and `cut` for the rest of a diff that is too long."""
    text: str = ""


class _Path(NamedTuple):
    x: int
    run: tuple[int, int, int]
    before: "_Path | None"


def diff(before: str, after: str) -> tuple[Piece, ...]:
    """Return the changes with a little context around each, cut at `MAX_SHOWN` characters."""
    return tuple(_limited(_in_context(compare(before, after))))


def compare(before: str, after: str) -> list[Piece]:
    """Compare two whole texts: by lines first, then by the words of the lines that differ."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    pieces = []
    for same, removed, added in _blocks(old, new):
        pieces.append(Piece("same", same))
        if not (removed and added):
            pieces += (Piece("removed", removed), Piece("added", added))
            continue
        for kept, gone, come in _blocks(_TOKEN.findall(removed), _TOKEN.findall(added), words=True):
            pieces += (Piece("same", kept), Piece("removed", gone), Piece("added", come))
    runs = groupby((piece for piece in pieces if piece.text), lambda piece: piece.role)
    return [Piece(role, "".join(piece.text for piece in run)) for role, run in runs]


def _blocks(
    old: Sequence[str], new: Sequence[str], *, words: bool = False
) -> Iterator[tuple[str, str, str]]:
    """Yield each stretch of common text, with what is removed and added after it."""
    keys = [[word.rstrip() for word in side] if words else side for side in (old, new)]
    same, at_old, at_new = "", 0, 0
    for x, y, size in _matches(*keys):
        common = "".join(new[y : y + size])
        is_inner = y > 0 and x > 0 and x + size < len(old) and y + size < len(new)
        # A lone "the" or blank line between two changes would chop a rewrite into crumbs.
        if not size or (is_inner and len(common.strip()) <= 3):
            continue
        yield same, "".join(old[at_old:x]), "".join(new[at_new:y])
        same, at_old, at_new = common, x + size, y + size
    yield same, "".join(old[at_old:]), "".join(new[at_new:])


def _matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    """Find the common runs, each as its start in both texts and its length."""
    shortest, head, tail = min(len(old), len(new)), 0, 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    middle = _myers(old[head : len(old) - tail], new[head : len(new) - tail])
    inner = [(head + x, head + y, size) for x, y, size in middle]
    return [(0, 0, head), *inner, (len(old) - tail, len(new) - tail, tail)]


def _myers(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    """Run Myers's search, and find nothing once out of steps. `difflib` cannot be stopped."""
    steps = min(_MAX_STEPS, _STEPS_PER_ITEM * (len(old) + len(new))) if old and new else 0
    paths = {1: _Path(0, (0, 0, 0), None)}
    edits = 0
    while steps > 0:
        for k in range(-edits, edits + 1, 2):
            inserts = k == -edits or (k != edits and paths[k - 1].x < paths[k + 1].x)
            before = paths[k + 1 if inserts else k - 1]
            start = x = before.x + (not inserts)
            while x < len(old) and x - k < len(new) and old[x] == new[x - k]:
                x += 1
            paths[k] = _Path(x, (start, start - k, x - start), before)
            if x >= len(old) and x - k >= len(new):
                return _runs(paths[k])
            steps -= 1 + x - start
        edits += 1
    return []


def _runs(path: _Path | None) -> list[tuple[int, int, int]]:
    runs = []
    while path:
        runs.append(path.run)
        path = path.before
    return runs[::-1]


def _in_context(pieces: Sequence[Piece]) -> Iterator[Piece]:
    if all(piece.role == "same" for piece in pieces):
        return
    for number, piece in enumerate(pieces):
        if piece.role != "same":
            yield piece
            continue
        text = piece.text
        start = _lead(text) if number else 0
        end = len(text) - (_lead(text[::-1]) if number + 1 < len(pieces) else 0)
        if start >= end or not text[start:end].strip():
            yield piece
        else:
            parts = Piece("same", text[:start]), Piece("skipped"), Piece("same", text[end:])
            yield from (part for part in parts if part.text or part.role == "skipped")


def _lead(text: str) -> int:
    """Measure the context at a text's start: whole lines where they are short, else words."""
    if len(text) <= _CONTEXT:
        return len(text)
    paragraph = text.find("\n\n", 1, _CONTEXT)
    ends = (paragraph, text.rfind("\n", 1, _CONTEXT), text.rfind(" ", 0, _CONTEXT), _CONTEXT)
    return next(end for end in ends if end > 0)


def _limited(pieces: Iterator[Piece]) -> Iterator[Piece]:
    left = MAX_SHOWN
    for role, text in pieces:
        # Never all that is left for a removal, or what took its place would not be seen.
        room = max(left // 2, 1) if role == "removed" else left
        yield Piece(role, text[:room])
        left -= min(len(text), room)
        if len(text) > room or left <= 0:
            yield Piece("cut")
        if left <= 0 or (len(text) > room and role != "removed"):
            return
