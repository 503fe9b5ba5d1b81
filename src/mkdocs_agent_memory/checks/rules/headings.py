"""Links to a heading that is not there."""

import re
from collections.abc import Iterator
from itertools import islice

from mkdocs_agent_memory import markup
from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject, links_of_kind
from mkdocs_agent_memory.model.view import Memory

_MAX_PER_FILE = 500
_LINE_NUMBER = re.compile(r"L\d+(?:-L?\d+)?")


@rule(
    "missing-heading",
    "info",
    title="Missing headings",
    reason="The link names a heading that its memory does not have, so it leads to the top.",
    fix="Name a heading that is there, or link to the whole memory.",
)
def missing_heading(subject: Subject) -> Iterator[Fault]:
    for memory in subject.view.files.values():
        yield from islice(_missing(subject, memory), _MAX_PER_FILE)


def _missing(subject: Subject, memory: Memory) -> Iterator[Fault]:
    for link, target, line in links_of_kind(memory, "memory"):
        other = subject.view.files[target.keys[0]]
        if not link.fragment or _LINE_NUMBER.fullmatch(link.fragment):
            continue
        if subject.view.published and other.passages:  # the heading may be in one
            continue
        if not markup.find_heading(other.body.document, link.fragment):
            what = "block" if link.fragment.startswith("^") else "heading"
            name = subject.name(other, seen_from=memory)
            yield Fault(memory, line, f"{name} has no {what} {subject.quote(link.fragment)}.")
