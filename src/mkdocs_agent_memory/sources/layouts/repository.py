"""A repository, with the memory that is kept in it."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.layouts import Found, named_after
from mkdocs_agent_memory.sources.slugs import claude_slug
from mkdocs_agent_memory.sources.walk import children

_SHARED = (".claude/memory", "claude-memory")
_PER_SUBAGENT = (".claude/agent-memory", ".claude/agent-memory-local")
_SIGNS = (".git", ".claude", "AGENTS.md", "CLAUDE.md")
OTHER_AGENTS = {"qwen": ".qwen/team-memory", "serena": ".serena/memories", "cline": "memory-bank"}
"""Read only where the `agents` option names the agent."""


def detect_with_memory(source: Source, agents: Collection[str] = ()) -> Found | None:
    return _read(source, agents) if _holds(source.path, _SHARED + _PER_SUBAGENT) else None


def detect(source: Source, agents: Collection[str] = ()) -> Found | None:
    """Comes before the bare folder, or a repository's every README would count as memory."""
    signs = (*_SIGNS, *(place for agent, place in OTHER_AGENTS.items() if agent in agents))
    is_repository = source.path.name != "memory" and _holds(source.path, signs)
    return _read(source, agents) if is_repository else None


def detect_inside(source: Source, agent: str) -> Found | None:
    """Another agent's folder of a repository, or its dot folder, given as the source itself."""
    place = Path(OTHER_AGENTS[agent])
    for folder in (source.path, source.path / place.name):
        if folder.parts[-len(place.parts) :] != place.parts or not os.path.isdir(folder):
            continue
        root = folder.parents[len(place.parts) - 1]
        if root != source.path:
            # The user gave this folder alone, and not the repository's other files.
            project = _info(root, inferred=True)
            return Found([SourceFolder(folder, source.path, project, agent, source.author)], [])
    return None


def _info(root: Path, *, inferred: bool) -> ProjectInfo:
    remote = git.remote(root)
    identities = (claude_slug(str(root)), *([remote.lower()] if remote else []))
    info = named_after(root)
    return replace(info, identities=identities, repository=root, inferred=inferred, remote=remote)


def _read(source: Source, agents: Collection[str]) -> Found:
    root, project = source.path, _info(source.path, inferred=False)
    shared = [root / name for name in _SHARED if os.path.isdir(root / name)]
    if not shared and os.path.isfile(root / "memory/MEMORY.md"):
        shared = [root / "memory"]
    folders = [SourceFolder(path, root, project, "claude", source.author) for path in shared]
    # The instructions belong to this folder, so it claims the repository even if it is not there.
    folders = folders or [SourceFolder(root / _SHARED[0], root, project)]
    folders += [
        SourceFolder(child, root, project, "claude", source.author, child.name)
        for name in _PER_SUBAGENT
        for child in children(root / name)
    ]
    places = [root / ".claude", *(root / name for name in _PER_SUBAGENT)]
    hints = [
        f"{project.name}/{child.name}/memory is not read. To read it, add it to the sources."
        for child in children(root)
        if child.name != ".claude" and os.path.isfile(child / "memory/MEMORY.md")
    ]
    for agent, name in OTHER_AGENTS.items():
        if agent in agents:
            places.append(root / name)
            if os.path.isdir(root / name):
                folders.append(SourceFolder(root / name, root, project, agent, source.author))
        elif os.path.isdir(root / name):
            hints.append(f"{project.name}/{name} is not read. To read it, set `agents: [{agent}]`.")
    return Found(folders, places, hints=tuple(hints))


def _holds(root: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(root / name) for name in names)
