"""Memory that no agent will load again, because of where its project was."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.source import SourceFolder
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, claude_slug, encodes_to
from mkdocs_agent_memory.sources.worktrees import checkout_of


@rule(
    "orphaned-project",
    "info",
    title="Orphaned projects",
    reason="Memory is found by its project's path, so no agent loads it once that path is unused.",
    fix="Move what is still useful into the memory of the project's present folder.",
)
def orphaned_project(subject: Subject) -> Iterator[Fault]:
    if not subject.sees_machine or subject.view.is_fallback:
        return
    for project in subject.view.projects.values():
        first = {m.folder.key: m for m in reversed((*project.indexes, *project.memories))}
        for folder in project.folders:
            if message := _why(subject.folders[folder.key].source):
                yield Fault(first[folder.key], 1, message)


def _why(folder: SourceFolder) -> str | None:
    home, slug, repository = Path.home(), folder.info.slug, folder.info.repository
    is_own = claude_slug(slug).startswith(claude_slug(str(home)) + "-")
    if not is_own or folder.path.parent.name != slug:
        return None
    if repository:
        if folder.agent == "claude" and checkout_of(repository):
            return "This is a worktree's memory, but worktrees use that of their main checkout."
        return None
    if _may_exist(home, slug):
        return None
    what = "worktree" if "-worktrees-" in slug else "folder"
    return f"The {what} that this memory belongs to is gone."


def _may_exist(folder: Path, slug: str) -> bool:
    """Also true where two folders fit the slug, or one on the way cannot be listed."""
    try:
        children = list(folder.iterdir())
    except OSError as error:
        return isinstance(error, PermissionError)
    wanted = claude_slug(slug)[:MAX_SLUG]
    return any(
        encodes_to(str(child), slug)
        or (wanted.startswith(claude_slug(str(child)) + "-") and _may_exist(child, slug))
        for child in children
    )
