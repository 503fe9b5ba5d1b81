"""Report links that lead to no memory, to several, or to a heading that is not there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.checks.names import near_name
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.links.resolver import fold, is_attachment, without_suffix

_MAX_CANDIDATES = 5
_MAX_PER_FILE = 500

_LINE_NUMBER = re.compile(r"L\d+(?:-L?\d+)?")


@rule(
    "ambiguous-link",
    "warning",
    title="Ambiguous links",
    reason="Several memories match the link equally well, so it leads to none of them.",
    fix="Write the path of the one that is meant, or rename one of the files.",
)
def ambiguous(subject: Subject) -> Iterator[Fault]:
    for memory in subject.view.files.values():
        for link, target, line in subject.links(memory, "ambiguous")[:_MAX_PER_FILE]:
            others = [subject.view.files[key] for key in target.keys[:_MAX_CANDIDATES]]
            files = " or ".join(subject.name(other, seen_from=memory) for other in others)
            more = " or others" if len(target.keys) > _MAX_CANDIDATES else ""
            message = f"The ambiguous link {subject.quote(link.target)} could be {files}{more}."
            yield Fault(memory, line, message)


@rule(
    "missing-successor",
    "warning",
    title="Missing successors",
    reason="The memory says that another replaces it, but there is no such memory to read instead.",
    fix="Name the memory that replaces it in `superseded_by`, or use `status: outdated` instead.",
)
def missing_successor(subject: Subject) -> Iterator[Fault]:
    for memory in subject.view.memories():
        for name in memory.missing_successors:
            links = markdown.parse_inline(f"[[{name}]]").links
            if not any(subject.is_skipped(memory, link) for link in links):
                near = near_name(subject, memory.folder.project, name)
                message = f"No memory matches its successor {subject.quote(name)}.{near}"
                yield Fault(memory, 1, message)


@rule(
    "unwritten-link",
    "info",
    title="Not written yet",
    reason="Agents link to memories that they mean to write. The most wanted come first.",
    fix="Correct the link if it is misspelt. Otherwise write the memory, if the facts are known.",
)
def unwritten(subject: Subject) -> Iterator[Fault]:
    wanted: dict[tuple[str, str], dict[str, tuple[Memory, int, str]]] = defaultdict(dict)
    for memory in (one for one in subject.view.memories() if not one.is_hub):
        for link, line in islice(subject.dead_links(memory), _MAX_PER_FILE):
            if not (is_attachment(link) or subject.is_silenced("unwritten-link", memory)):
                target = link.target.removeprefix("mem:")
                name = fold(without_suffix(target)) or target
                wanted[memory.folder.project, name].setdefault(memory.key, (memory, line, target))
    for places in sorted(wanted.values(), key=len, reverse=True):
        memory, line, target = next(iter(places.values()))
        linked = f", and {len(places):,} memories link to it" if len(places) > 1 else ""
        near = near_name(subject, memory.folder.project, target)
        message = f"{subject.quote(target)} is not written yet{linked}.{near}"
        yield Fault(memory, line, message, tuple(places)[1:])


@rule(
    "missing-heading",
    "info",
    title="Missing headings",
    reason="The link names a heading that its memory does not have, so it leads to the top.",
    fix="Name a heading that is there, or link to the whole memory.",
)
def missing_heading(subject: Subject) -> Iterator[Fault]:
    for memory in subject.view.files.values():
        yield from islice(_missing_headings(subject, memory), _MAX_PER_FILE)


def _missing_headings(subject: Subject, memory: Memory) -> Iterator[Fault]:
    for link, target, line in subject.links(memory, "memory"):
        if not link.fragment or _LINE_NUMBER.fullmatch(link.fragment):
            continue
        other = subject.view.files[target.keys[0]]
        if subject.view.published and other.passages:  # the heading may be in one
            continue
        if not markdown.find_heading(other.body.document, link.fragment):
            what = "block" if link.fragment.startswith("^") else "heading"
            name = subject.name(other, seen_from=memory)
            yield Fault(memory, line, f"{name} has no {what} {subject.quote(link.fragment)}.")
