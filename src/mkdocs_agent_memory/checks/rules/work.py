"""Work that is called open although it is done, and summaries that no longer fit their memory."""

from collections import Counter
from collections.abc import Iterator

from mkdocs_agent_memory.checks.content import summaries
from mkdocs_agent_memory.checks.content.closing import closings
from mkdocs_agent_memory.checks.content.statements import Statement, entries, statements
from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.finding import Place
from mkdocs_agent_memory.model.view import Memory

_MAX_PER_MEMORY = 5
_MARK_IT = "Put `status: superseded`, `outdated` or `archived` in its frontmatter, or remove it."


@rule(
    "closed-work",
    "info",
    title="Finished work called open",
    reason="A later passage reports it done, and an agent that misses that may do it again.",
    fix="Say that it is done, or remove the line. If the whole memory is past, give it a `status`.",
)
def closed_work(subject: Subject) -> Iterator[Fault]:
    for opened, done in subject.derived(_closings):
        if not _is_overtaken(opened, done):
            yield _fault(subject, opened, done)


@rule(
    "overtaken-summary",
    "info",
    title="Overtaken summaries",
    reason="An agent reads the index line and the description first, and may read no further.",
    fix="Rewrite the index line or the description to say what the memory says now.",
)
def overtaken_summary(subject: Subject) -> Iterator[Fault]:
    found: dict[tuple[Memory | Place, int], Fault] = {}
    for fault in _overtaken(subject):
        found.setdefault((fault.where, fault.line), fault)
    yield from found.values()


def _overtaken(subject: Subject) -> Iterator[Fault]:
    for opened, done in subject.derived(_closings):
        if _is_overtaken(opened, done):
            yield _fault(subject, opened, done)
    for project in subject.view.projects.values():
        current = {memory.key: memory for memory in project.memories if not memory.status}
        for memory in current.values():
            yield from _retired_in_body(subject, memory)
            yield from _outgrown_start(subject, memory)
        for index in project.indexes:
            lines = dict(zip(index.body.text.lines, index.body.text.value.split("\n"), strict=True))
            for line, memory in entries(index, current).items():
                hook = summaries.hook(lines[line])
                yield from _against_index(subject, memory, index, line, hook)
                yield from _outgrown(subject, memory, "index line", index, line, hook)


def _closings(subject: Subject) -> list[tuple[Statement, Statement]]:
    """Each open statement with the one that closes it: one a line, and a few a memory."""
    found: dict[tuple[str, str, int], tuple[Statement, Statement]] = {}
    counts = Counter[tuple[str, str]]()
    for project in subject.view.projects.values():
        for opened, done in closings(list(statements(project, subject.cache)), subject.cache):
            line, where = (opened.file.key, opened.part, opened.claim.line), opened.memory.key
            if line not in found and counts[where, opened.part] < _MAX_PER_MEMORY:
                found[line] = opened, done
                counts[where, opened.part] += 1
    return list(found.values())


def _is_overtaken(opened: Statement, done: Statement) -> bool:
    return opened.part != "body" and done.memory is opened.memory and done.part != "index line"


def _fault(subject: Subject, opened: Statement, done: Statement) -> Fault:
    here = subject.evidence(opened.file, opened.line, opened.claim.text)
    there = subject.evidence(done.file, done.line, done.claim.text)
    says = "Says" if opened.part == "body" else f"The {opened.part} says"
    message = f"{says} `{here.quote}`, but {subject.cite(there, opened.file)}."
    others = () if opened.memory is opened.file else (opened.memory.key,)
    return Fault(opened.file, here.line, message, others, evidence=(there,))


def _retired_in_body(subject: Subject, memory: Memory) -> Iterator[Fault]:
    if not memory.description or summaries.is_retired(memory.description):
        return
    if notice := subject.cache.call(summaries.retirement, memory.body.text.value):
        there = subject.evidence(memory, memory.body.text.lines[notice.line], notice.text)
        message = f"The description gives it as current, but {subject.cite(there, memory)}."
        line = memory.description_line
        yield Fault(memory, line, message, fix=_MARK_IT, evidence=(there,))


def _outgrown_start(subject: Subject, memory: Memory) -> Iterator[Fault]:
    body = memory.body.text
    if memory.description:
        line = memory.description_line
        yield from _outgrown(subject, memory, "description", memory, line, memory.description)
    if first := subject.cache.call(summaries.opening, body.value):
        line = body.lines[first.line]
        yield from _outgrown(subject, memory, "first paragraph", memory, line, first.text)


def _outgrown(
    subject: Subject, memory: Memory, part: str, file: Memory, line: int, summary: str
) -> Iterator[Fault]:
    """A summary in `file` that still has a plan or a count which the body has left behind."""
    body = memory.body.text
    if found := subject.cache.call(summaries.outgrown, summary, body.value):
        here = subject.evidence(file, line, found[0])
        there = subject.evidence(memory, body.lines[found[1].line], found[1].text)
        message = f"The {part} says `{here.quote}`, but {subject.cite(there, file)}."
        yield Fault(file, line, message, () if file is memory else (memory.key,), evidence=(there,))


def _against_index(
    subject: Subject, memory: Memory, index: Memory, line: int, hook: str
) -> Iterator[Fault]:
    description = memory.description or ""
    if subject.cache.call(summaries.ends_unnoticed, hook, description, memory.body.text.value):
        there = subject.evidence(index, line, hook)
        message = f"Reads as current, but {subject.cite(there, memory)}."
        own = memory.description_line
        yield Fault(memory, own, message, fix=_MARK_IT, evidence=(there,))
    elif figure := subject.cache.call(
        summaries.changed_figure, hook, description, memory.body.text.value
    ):
        there = subject.evidence(memory, memory.description_line, description)
        message = f"The index line says {subject.quote(figure)}, but {subject.cite(there, index)}."
        yield Fault(index, line, message, (memory.key,), evidence=(there,))
