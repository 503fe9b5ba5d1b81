"""Every rule. Among findings of one severity, those of an earlier rule come first."""

from mkdocs_agent_memory.checks.rules import (
    abandoned,
    copies,
    files,
    index,
    instructions,
    lessons,
    links,
    removed,
)

RULES = {
    rule.name: rule
    for rule in (
        files.secret,
        files.skipped,
        index.truncated,
        instructions.truncated,
        copies.conflict,
        index.dangling,
        index.unindexed,
        removed.stale_path,
        instructions.never_applies,
        copies.duplicate,
        links.ambiguous,
        files.frontmatter,
        files.encoding,
        index.left_out,
        removed.removed_identifier,
        lessons.repeated_lesson,
        abandoned.orphaned_project,
        links.missing_heading,
        links.unwritten,
        abandoned.old,
    )
}

BY_AGENT = ("closed-work", "overtaken-summary", "past-deadline")
"""Faults that take reading to find. No rule reports them, but options may name them."""
