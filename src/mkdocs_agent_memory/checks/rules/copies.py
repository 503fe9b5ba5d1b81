"""Memories that say nearly the same."""

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_agent_memory.checks.difference import Difference, changes
from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.view import Memory

SHARE = "If it holds for everyone who keeps a copy, state it once in a shared instruction file."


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
    reason="Two near-copies in one project differ in a number, a version or a negation.",
    fix="Find out which is true today, keep that one, and remove the other with its index entry.",
)
def conflict(subject: Subject) -> Iterator[Fault]:
    for copy, original, _, clash in subject.derived(pairs):
        if not clash or subject.is_silenced("conflict", original):
            continue
        here, there = (words and subject.quote(words) for words in clash.words)
        other = subject.name(original, seen_from=copy)
        if here and there:
            message = f"Says {here} where {other} says {there}."
        else:
            message = (
                f"Says {here} where {other} does not." if here else f"Lacks the {there} of {other}."
            )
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
    for copy, original, differences, clash in subject.derived(pairs):
        if clash or subject.is_silenced("duplicate", original):
            continue
        likeness = "Nearly the same" if differences else "The same"
        message = f"{likeness} text as {subject.name(original, seen_from=copy)}."
        fault = Fault(copy, copy.body.text.lines[0], message, (original.key,))
        yield (
            fault if copy.folder == original.folder else fault._replace(severity="info", fix=SHARE)
        )


def pairs(subject: Subject) -> list[_Pair]:
    from mkdocs_agent_memory.checks.similarity import near_copies  # numpy is slow to import

    # A symlink is the same file, not a copy.
    memories = list({memory.path: memory for memory in subject.view.memories()}.values())
    texts = [memory.body.text.value for memory in memories]
    scopes = [[m.folder.key for m in memories], [m.folder.project for m in memories]]
    pairs = []
    for later, earlier in near_copies(texts, scopes, subject.cache):
        copy, original = memories[later], memories[earlier]
        found = subject.cache.call(changes, texts[later], texts[earlier])
        may_clash = copy.folder.project == original.folder.project
        clash = next((change for change in found if change.clash and may_clash), None)
        pairs.append(_Pair(copy, original, found, clash))
    return pairs
