"""Report memories that say nearly the same."""

import re
import string
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mkdocs_agent_memory.checks.difference import POLARITY, Difference, changes
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.view import Memory

SHARE = "If it holds for everyone who keeps a copy, state it once in a shared instruction file."

_MIN_SHARED = 0.6
"""Of the runs that either text has, the share that both have."""
_MIN_BYTES, _SHORT = 12, 400
_MIN_SCORE = 0.3
"""For a neighbour to be compared at all. In a short text, the title outweighs the body."""
_IGNORED = (string.digits + string.punctuation + string.whitespace).encode()


class _Pair(NamedTuple):
    copy: Memory
    original: Memory
    changes: tuple[Difference, ...]
    clash: Difference | None
    """Two projects may rightly differ, so only copies within one can clash."""


@rule(
    "conflict",
    "warning",
    title="Conflicting memories",
    reason=(
        "Two texts in one project cannot both hold: near-copies differ in a number, a version or "
        "a negation, or an agent has found them to disagree."
    ),
    fix="Find out which is true today, and correct the other or remove it with its index entry.",
)
def conflict(subject: Subject) -> Iterator[Fault]:
    for copy, original, _, clash in subject.derived(near_copies):
        if not clash or subject.is_silenced("conflict", original):
            continue
        if _is_raised_by_agent(subject, copy, original, clash):  # its finding says more
            continue
        here, there = (words and subject.quote(words) for words in clash.words)
        other = subject.name(original, seen_from=copy)
        if here and there:
            message = f"Says {here} where {other} says {there}."
        elif here:
            message = f"Says {here} where {other} does not."
        else:
            message = f"Lacks the {there} of {other}."
        yield Fault(copy, copy.body.text.lines[clash.line], message, (original.key,))


@rule(
    "duplicate",
    "warning",
    title="Near-copies",
    reason=(
        "Copies drift apart. One in another project, or of another author or subagent, "
        "is only info: a candidate for a shared rule."
    ),
    fix="Merge the two into one file, and remove the other with its index entry.",
)
def duplicate(subject: Subject) -> Iterator[Fault]:
    for copy, original, differences, clash in subject.derived(near_copies):
        if clash or subject.is_silenced("duplicate", original):
            continue
        likeness = "Nearly the same" if differences else "The same"
        message = f"{likeness} text as {subject.name(original, seen_from=copy)}."
        fault = Fault(copy, copy.body.text.lines[0], message, (original.key,))
        is_elsewhere = copy.folder != original.folder
        yield fault._replace(severity="info", fix=SHARE) if is_elsewhere else fault


def near_copies(subject: Subject) -> list[_Pair]:
    """Pair each memory with an earlier near-copy: in its folder, else its project, else any."""
    earlier: dict[str, tuple[Memory, bytes]] = {}
    firsts: dict[tuple[bytes, str], Memory] = {}
    pairs = []
    for copy in subject.distinct_memories():
        letters = subject.cache.call(_letters, copy.body.text.value)
        if len(letters) < _MIN_BYTES:
            continue
        scopes = (copy.folder.key, copy.folder.project, "")
        found = [firsts.setdefault((letters, scope), copy) for scope in scopes]
        for key, score, _ in subject.similar.result().nearest[copy.key]:
            if score < _MIN_SCORE and len(letters) >= _SHORT:
                break
            if key in earlier:
                other, theirs = earlier[key]
                if subject.cache.call(_are_alike, letters, theirs):
                    # Its twins may be nearer, and so many that they are not all neighbours.
                    found += (firsts.get((theirs, scope), other) for scope in scopes)
        earlier[copy.key] = copy, letters
        if others := [other for other in found if other is not copy]:
            pairs.append(_pair(subject, copy, min(others, key=partial(_distance, copy))))
    return pairs


def _is_raised_by_agent(
    subject: Subject, copy: Memory, original: Memory, clash: Difference
) -> bool:
    """Tell whether an agent's `conflict` between the two quotes the lines on which they clash."""
    lines = {(copy, copy.body.text.lines[clash.line])}
    lines.update((original, original.body.text.lines[span.line]) for span in clash.sides[1][:1])
    return any(
        raised.record.rule == "conflict"
        and {spot.file for spot in raised.spots} == {copy, original}
        and lines <= {(spot.file, line) for spot in raised.spots for line in spot.lines}
        for raised in (*subject.reviews.against(copy), *subject.reviews.against(original))
    )


def _distance(copy: Memory, other: Memory) -> tuple[bool, bool]:
    return other.folder.project != copy.folder.project, other.folder != copy.folder


def _pair(subject: Subject, copy: Memory, original: Memory) -> _Pair:
    found = subject.cache.call(changes, copy.body.text.value, original.body.text.value)
    may_clash = copy.folder.project == original.folder.project
    return _Pair(copy, original, found, next((c for c in found if c.clash and may_clash), None))


def _letters(text: str) -> bytes:
    """Drop numbers, signs and a short text's negations, so that texts which conflict look alike."""
    text = text.lower()
    text = re.sub(POLARITY, "", text) if len(text) < _SHORT else text
    return text.encode(errors="replace").translate(None, _IGNORED)


def _are_alike(*texts: bytes) -> bool:
    """Compare two texts by their runs of eight bytes, which needs no word breaks."""
    import numpy as np  # it is slow to import

    # Sorting and dropping repeats is several times as fast as `np.unique`.
    runs = (np.sort(np.ndarray(len(t) - 7, "<u8", t, strides=(1,))) for t in texts)
    one, two = (own[np.append(True, own[1:] != own[:-1])] for own in runs)
    both = len(np.intersect1d(one, two, assume_unique=True))
    return both >= _MIN_SHARED * (len(one) + len(two) - both)
