"""Every rule. Among findings of one severity, those of an earlier rule come first."""

from mkdocs_agent_memory.checks.rules import (
    copies,
    encoding,
    files,
    index,
    instructions,
    links,
    old,
    orphaned,
    stale_path,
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
        stale_path.stale_path,
        instructions.never_applies,
        copies.duplicate,
        links.ambiguous,
        files.frontmatter,
        encoding.encoding,
        orphaned.orphaned_project,
        links.unwritten,
        old.old,
    )
}
