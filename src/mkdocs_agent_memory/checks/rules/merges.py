"""Report the markers that a merge left in a file."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.checks.passages import prose
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.checks.rules.files import every_file
from mkdocs_agent_memory.core.merges import conflicts, whole_conflicts
from mkdocs_agent_memory.core.view import Memory

_ABOUT_CONFLICTS = re.compile(r"(?i)[ck]onfli|marker|<<< SEARCH")


@rule(
    "unresolved-merge",
    "warning",
    title="Unresolved merges",
    reason="The file holds both sides of a merge, and an agent reads both as true.",
    fix="Keep what holds of each side, and remove the marker lines.",
)
def unresolved(subject: Subject) -> Iterator[Fault]:
    for memory, where in every_file(subject):
        if line := next(_marker_lines(memory), None):
            yield Fault(where, line, f"Line {line} is a marker of an unresolved merge.")


def _marker_lines(memory: Memory) -> Iterator[int]:
    """Yield the lines on disk. A fence may hold an example, if the file is about conflicts."""
    text = memory.body.text
    if conflicts(text.value):
        found = [] if _ABOUT_CONFLICTS.search(text.value) else whole_conflicts(text.value)
        yield from (text.lines[one[0]] for one in sorted(found + conflicts(prose(text.value))))
