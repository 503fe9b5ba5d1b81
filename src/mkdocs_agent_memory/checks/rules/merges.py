"""Report the markers that a merge left in a file."""

from collections.abc import Iterator

from mkdocs_agent_memory.checks.passages import prose
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.checks.rules.files import every_file
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.markdown.source import merge_markers
from mkdocs_agent_memory.sources.notes import frontmatter_lines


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
    """Yield the lines on disk. Markers in a fence are taken for an example."""
    if memory.problems:
        yield from (line + 1 for line in merge_markers("\n".join(frontmatter_lines(memory))))
    text = memory.body.text
    if merge_markers(text.value):
        yield from (text.lines[line] for line in merge_markers(prose(text.value)))
