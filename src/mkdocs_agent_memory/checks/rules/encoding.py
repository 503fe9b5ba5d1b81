"""Files whose encoding had to be guessed."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.finding import Place
from mkdocs_agent_memory.model.view import Memory


@rule(
    "encoding",
    "info",
    title="Not Unicode",
    reason="The encoding was guessed, so the page may be garbled. A build holds it until approved.",
    fix="Save the file as UTF-8.",
)
def encoding(subject: Subject) -> Iterator[Fault]:
    for memory in subject.view.files.values():
        yield from _guessed(memory, memory)
    for one, place in subject.instructions():
        yield from _guessed(one.content, place)


def _guessed(memory: Memory, where: Memory | Place) -> Iterator[Fault]:
    if name := memory.assumed_encoding:
        yield Fault(where, 1, f"The file is not Unicode, and was read as {name}.")
