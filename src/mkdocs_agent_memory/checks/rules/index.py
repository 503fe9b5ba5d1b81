"""Report faults between an index and the files of its folder."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mkdocs_agent_memory.checks.names import near_name
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.links.entries import named_without_link
from mkdocs_agent_memory.links.resolver import stem
from mkdocs_agent_memory.memory.assembly import is_named
from mkdocs_agent_memory.privacy.traces import Traces
from mkdocs_agent_memory.sources.notes import MAX_LINES, MAX_UNITS

_ENTRY_START = re.compile(r"(?:(?:^|\n) {0,8}(?:[-*+|]|\d{1,9}[.)])|\b[Ss]ee) {0,4}[*_]{0,2}\Z")


@rule(
    "index-truncated",
    "warning",
    title="Indexes past the load limit",
    reason=(
        f"Claude Code loads only the first {MAX_LINES} lines or {MAX_UNITS:,} characters of "
        "MEMORY.md. New entries go last, so they are lost first."
    ),
    fix="Shorten the index: keep one brief line for each memory, and move detail into the files.",
)
def truncated(subject: Subject) -> Iterator[Fault]:
    for index in (one for project in subject.view.projects.values() for one in project.indexes):
        if not index.load or (cut := index.load.cut_line) is None:
            continue
        first_lines: dict[str, int] = {}
        for _, target, line in subject.links(index, "memory"):
            first_lines.setdefault(target.keys[0], line)
        lost = tuple(key for key, line in first_lines.items() if line >= cut and key != index.key)
        entries = f", which loses {count(len(lost), 'entry', 'entries')}" if lost else ""
        yield Fault(index, cut, f"The agent loads nothing from line {cut} on{entries}.", lost)


@rule(
    "index-dangling",
    "warning",
    title="Index entries with no file",
    reason="The agent is told of a memory that it cannot open.",
    fix="Point the entry at the right file, or remove it.",
    names_hidden_files=True,
)
def dangling(subject: Subject) -> Iterator[Fault]:
    for index, line, link in subject.derived(_dead_entries):
        if link:
            near = near_name(subject, index.folder.project, link.target)
            yield Fault(index, line, f"No file matches {subject.quote(link.target)}.{near}")
        else:
            yield Fault(index, line, "No file matches this entry.")


@rule(
    "left-out",
    "info",
    title="Entries that a build leaves out",
    reason="An entry that names a missing or withheld memory may say what that memory said.",
    fix="To publish the entry, take that link out of it, or give the path of a repository's file.",
    names_hidden_files=True,
)
def left_out(subject: Subject) -> Iterator[Fault]:
    if subject.view.published:
        return
    told = {(index, line) for index, line, _ in subject.derived(_dead_entries)}
    for memory in subject.view.files.values():
        traces = subject.judgement.built[memory.folder.key]
        for line in subject.cache.call(_left_out, memory, traces):
            if (memory, line) not in told:
                yield Fault(memory, line, "A build leaves out this entry.")


@rule(
    "unindexed",
    "warning",
    title="Files with no index entry",
    reason="The agent starts from the index, so it may never learn that this memory exists.",
    fix="Add a line for it to MEMORY.md, or remove the file if it is no longer wanted.",
)
def unindexed(subject: Subject) -> Iterator[Fault]:
    with_hidden_index = {
        folder.shown.key
        for folder in subject.judgement.folders
        for judged in folder.files
        if judged.note.is_index and judged.address.key not in subject.view.files
    }
    by_folder: dict[str, dict[str, Memory]] = defaultdict(dict)
    for memory in subject.view.memories():
        # An index that is withheld may well list it.
        if memory.unindexed and memory.folder.key not in with_hidden_index:
            by_folder[memory.folder.key][memory.key] = memory
    for lost in by_folder.values():
        for memory, listed in _with_listed(lost):
            message = "No line of the index links to this file"
            if listed:
                more = count(listed, "memory", "memories")
                yield Fault(memory, 1, f"{message}, which alone leads to {more}.")
            elif memory.file.lower() != "readme.md":  # that one is for people
                yield Fault(memory, 1, f"{message}.")


def _with_listed(lost: dict[str, Memory]) -> Iterator[tuple[Memory, int]]:
    """Yield the files that need an entry, each with how many others its entry would bring in."""
    listed = {entry.key for memory in lost.values() for entry in memory.entries}
    # Further indexes come first, and of those the outermost.
    for first in sorted(lost.values(), key=lambda one: (not one.entries, one.key in listed)):
        if not lost.pop(first.key, None):
            continue
        reached = [first]
        for hub in (one for one in reached if one.entries):  # it grows in the loop
            bare = named_without_link(hub.body.text.value)
            keys = [entry.key for entry in hub.entries]
            keys += [key for key, one in lost.items() if is_named(one.file, *bare)]
            reached += [lost.pop(key) for key in keys if key in lost]
        yield first, len(reached) - 1


def _left_out(memory: Memory, traces: Traces) -> list[int]:
    text = memory.body.text.value
    if memory.withheld or not (memory.is_index or "[[" in text or ".md" in text):
        return []
    return traces.left_out(memory.body, memory.address, "index" if memory.is_index else "memory")


def _dead_entries(subject: Subject) -> list[tuple[Memory, int, Link | None]]:
    """List each entry with no file: its index, its line, and its link if the view still has it."""
    found: list[tuple[Memory, int, Link | None]] = []
    for index in (one for one in subject.view.files.values() if one.is_index or one.is_hub):
        found += ((index, line, None) for line in index.dangling)
        dead = [*subject.dead_links(index), *_dead_file_names(subject, index)]
        found += ((index, line, link) for link, line in sorted(dead, key=lambda pair: pair[1]))
    return found


def _dead_file_names(subject: Subject, index: Memory) -> Iterator[tuple[Link, int]]:
    """Yield the entries that name a missing file in backticks.

    Such a name may be a repository's file, so it counts only if the index lists memories that way.
    """
    if not any(link.kind == "code" for link, _, _ in subject.links(index, "memory")):
        return
    text = index.body.text.value
    for link, _, line in subject.links(index, "file"):
        if (
            link.kind == "code"
            and "/" not in link.target
            and stem(link.target).islower()
            and _ENTRY_START.search(text[max(0, link.start - 32) : link.start])
            and not subject.is_skipped(index, link)
        ):
            yield link, line
