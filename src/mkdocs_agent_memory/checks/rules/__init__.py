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
    reviews,
)

RULES = {
    rule.name: rule
    for rule in (
        files.secret,
        files.skipped,
        files.unresolved_merge,
        index.truncated,
        instructions.truncated,
        reviews.marked_wrong,
        copies.conflict,
        reviews.superseded,
        reviews.overtaken_summary,
        index.dangling,
        index.unindexed,
        removed.stale_path,
        instructions.never_applies,
        copies.duplicate,
        links.ambiguous,
        links.missing_successor,
        files.frontmatter,
        files.encoding,
        index.left_out,
        removed.removed_identifier,
        reviews.past_deadline,
        reviews.closed_work,
        lessons.repeated_lesson,
        abandoned.orphaned_project,
        links.missing_heading,
        links.unwritten,
        abandoned.old,
        reviews.promote,
    )
}
