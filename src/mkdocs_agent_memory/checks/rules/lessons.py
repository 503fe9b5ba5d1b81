"""Report lessons that another memory or an instruction file teaches too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mkdocs_agent_memory.checks.passages import Block, blocks, plain
from mkdocs_agent_memory.checks.rule import Fault, Subject, instruction_places, rule
from mkdocs_agent_memory.checks.rules.copies import SHARE, near_copies
from mkdocs_agent_memory.core.report import Evidence
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.search.words import terms

_OPENING = 3000
"""Characters in which a memory's first paragraph is looked for."""
_MIN_LENGTH, _MAX_LENGTH = 25, 400
_NEIGHBOURS = 5
_PATH = re.compile(r"/[\w.*-]+/[\w./*-]+")
"""Two texts that cite one path share many rare words, and need not say the same."""
_ENOUGH = ((4, 0.5), (6, 0.4))
"""Shared terms and score. A few terms may be a coincidence, so they have to weigh more."""
_KEEP_THE_INSTRUCTION = "Move any new detail into the instruction file, and remove the memory."


class _Lesson(NamedTuple):
    memory: Memory
    """Or an instruction file."""
    line: int
    text: str
    """A memory's first paragraph gives the lesson. The rest tells how it was learned."""


@rule(
    "repeated-lesson",
    "info",
    title="Repeated lessons",
    reason=(
        "Another memory or an instruction file says it in other words. One learned in several "
        "projects, or by several people, is a candidate for a shared rule."
    ),
    fix="Merge the two into one file, and remove the other with its index entry.",
)
def repeated_lesson(subject: Subject) -> Iterator[Fault]:
    lessons = list(_lessons(subject))
    by_project = defaultdict(list)
    for lesson in lessons:
        by_project[lesson.memory.folder.project].append(lesson)
    for project, own in by_project.items():
        yield from _in_instructions(subject, project, own)
    yield from _in_other_memories(subject, lessons)


def _lessons(subject: Subject) -> Iterator[_Lesson]:
    for memory in subject.distinct_memories():
        is_lesson = (memory.type or memory.file).startswith("feedback")
        if is_lesson and not memory.status:
            text = memory.body.text
            for block in subject.cache.call(_paragraphs, text.value[:_OPENING], 1):
                yield _Lesson(memory, text.lines[block.line], block.text)


def _in_instructions(subject: Subject, project: str, lessons: list[_Lesson]) -> Iterator[Fault]:
    rules: dict[str, _Lesson] = {}  # instruction files are often copies of each other
    for one, _ in instruction_places(subject.contexts, project):
        text = one.content.body.text
        for block in subject.cache.call(_paragraphs, text.value, None):
            if " | " not in block.text:  # a table lists things, and teaches nothing
                line = text.lines[block.line]
                rules.setdefault(block.text, _Lesson(one.content, line, block.text))
    # The description often has the words of a rule, where the body has the user's.
    said = [text for one in lessons for text in (one.text, one.memory.description or "")]
    texts = (*said, *rules)
    found = subject.cache.call(_alike, texts) if rules else []
    for lesson, in_body, in_description in zip(lessons, found[::2], found[1::2], strict=False):
        # A line that names the memory's file points to it, and does not repeat it.
        name = lesson.memory.file.rpartition("/")[2]
        candidates = (*in_body, *in_description)
        if near := [p for p in candidates if p[1] >= len(said) and name not in texts[p[1]]]:
            if max(near) not in in_body:
                line = lesson.memory.description_line
                lesson = _Lesson(lesson.memory, line, lesson.memory.description or "")
            yield _fault(subject, lesson, rules[texts[max(near)[1]]], _KEEP_THE_INSTRUCTION)


def _in_other_memories(subject: Subject, lessons: list[_Lesson]) -> Iterator[Fault]:
    copies = {pair.copy.key for pair in subject.derived(near_copies)}
    texts = tuple(
        f"{one.memory.title}\n{one.memory.description or ''}\n{one.text}" for one in lessons
    )
    found = subject.cache.call(_alike, texts) if len(texts) > 1 else []
    for at, near in enumerate(found):
        lesson = lessons[at]
        earlier = next((lessons[other] for _, other in near if other < at), None)
        if not earlier or lesson.memory.key in copies:
            continue
        if not subject.is_silenced("repeated-lesson", earlier.memory):
            fix = None if lesson.memory.folder == earlier.memory.folder else SHARE
            yield _fault(subject, lesson, earlier, fix)


def _fault(subject: Subject, lesson: _Lesson, other: _Lesson, fix: str | None) -> Fault:
    own, theirs = subject.quote(plain(lesson.text)), subject.quote(plain(other.text))
    file, is_memory = other.memory, other.memory.key in subject.view.files
    name = subject.name(file, seen_from=lesson.memory) if is_memory else subject.quote(file.file)
    message = f"Says {own}, and line {other.line} of {name} says {theirs}."
    evidence = Evidence(subject.place(file), other.line, theirs[1:-1])
    return Fault(lesson.memory, lesson.line, message, fix=fix, evidence=(evidence,))


def _paragraphs(text: str, limit: int | None) -> list[Block]:
    found = (block for block in blocks(text) if not block.level and len(block.text) >= _MIN_LENGTH)
    return [block._replace(text=block.text[:_MAX_LENGTH]) for block in islice(found, limit)]


def _alike(texts: Sequence[str]) -> list[list[tuple[float, int]]]:
    """List for each text the score and position of those that say the same, best first."""
    from mkdocs_agent_memory.search.neighbours import nearest  # numpy is slow to import

    return [
        [
            (score, position)
            for position, score, shared in found
            if any(shared >= count and score >= least for count, least in _ENOUGH)
        ]
        for found in nearest([terms(_PATH.sub(" ", text)) for text in texts], _NEIGHBOURS)
    ]
