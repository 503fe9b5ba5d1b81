"""A repository, with the memory that is kept in it."""

import os
from pathlib import Path

from mkdocs_agent_memory.model.library import Claim, Folder
from mkdocs_agent_memory.model.paths import slugify
from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.slugs import claude_slug
from mkdocs_agent_memory.sources.walk import children

_SHARED = (".claude/memory", "claude-memory")
_PER_SUBAGENT = (".claude/agent-memory", ".claude/agent-memory-local")
_SIGNS = (".git", ".claude", "AGENTS.md", "CLAUDE.md")


def detect_with_memory(source: Source) -> Found | None:
    return _read(source) if _holds(source.path, _SHARED + _PER_SUBAGENT) else None


def detect(source: Source) -> Found | None:
    """Comes before the bare folder, or a repository's every README would count as memory."""
    return _read(source) if source.path.name != "memory" and _holds(source.path, _SIGNS) else None


def claim(root: Path) -> Claim:
    remote = git.remote(root) if os.path.exists(root / ".git") else None
    name = "home" if root == Path.home() else root.name
    return Claim(
        slug=name,
        id=slugify(name) or "project",
        name=name,
        identities=(claude_slug(str(root)), *([remote.lower()] if remote else [])),
        repository=root,
        inferred=False,
        remote=remote,
    )


def _read(source: Source) -> Found:
    root, project = source.path, claim(source.path)
    shared = [root / name for name in _SHARED if os.path.isdir(root / name)]
    if not shared and os.path.isfile(root / "memory/MEMORY.md"):
        shared = [root / "memory"]
    folders = [Folder(path, root, project, "claude", source.author) for path in shared]
    folders += [
        Folder(child, root, project, "claude", source.author, child.name)
        for name in _PER_SUBAGENT
        for child in children(root / name)
    ]
    return Found(folders, [root / ".claude", *(root / name for name in _PER_SUBAGENT)])


def _holds(root: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(root / name) for name in names)
