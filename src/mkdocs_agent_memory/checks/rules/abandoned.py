"""Report memory that nobody has touched for long, or that no agent will load again."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.source import SourceFolder
from mkdocs_agent_memory.sources.dates import now
from mkdocs_agent_memory.sources.projects import checkout_of
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, claude_slug, encodes_to


@rule(
    "old",
    "info",
    title="Old project notes",
    reason="A `project` memory describes work in progress, and goes out of date sooner than most.",
    fix="Check that it still holds, then update it or remove it.",
)
def old(subject: Subject) -> Iterator[Fault]:
    days, today = subject.settings.checking.old_after_days, now().date()
    dated = []
    for memory in (m for m in subject.view.memories() if m.type == "project" and not m.status):
        # A copy or an archive sets a file's time. A shallow clone's date errs only on the new side.
        known = [(memory.modified, "Unchanged since")] if memory.date_source != "file" else []
        if (verdict := subject.reviews.verdict(memory)) and verdict.is_ok:
            known.append((verdict.when, "Last confirmed on"))
        dated += [(*max(known), memory)] if known else []
    for moment, words, memory in sorted(dated, key=lambda one: one[0]):
        if (today - moment.date()).days > days:
            yield Fault(memory, 1, f"{words} {moment.date()}, over {count(days, 'day')} ago.")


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
            if message := _why_orphaned(subject.folders[folder.key].source):
                yield Fault(first[folder.key], 1, message)


def _why_orphaned(folder: SourceFolder) -> str | None:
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
    """Tell whether any folder below fits the slug. One that cannot be listed may hold it."""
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
