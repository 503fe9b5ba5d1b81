"""Claude Code and apr: a root of `<slug>/memory/`, subagents' `agent-memory/<agent>/`, or both.

Of a whole config folder, such as `~/.claude`, only the memory is read.
"""

import os
from pathlib import Path

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import slugs
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.walk import children, has_markdown


def detect_projects(source: Source) -> Found | None:
    if not os.path.isfile(source.path / "MEMORY.md") and _is_root(source.path):
        return read_projects(source, "apr" if source.path.parent.name == "apr" else "claude")
    return None


def _is_root(path: Path) -> bool:
    """Tell whether it holds projects. A lone `src/memory/README.md` is not enough for that."""
    projects = list(children(path))
    if any(slugs.is_slug(project.name) for project in projects):
        return True
    if has_markdown(path, but="README.md") or os.path.exists(path / ".claude"):
        return False
    if os.path.exists(path / ".git"):
        return any(os.path.isfile(project / "memory/MEMORY.md") for project in projects)
    return any(has_markdown(project / "memory") for project in projects)


def read_projects(source: Source, agent: str) -> Found:
    projects = list(children(source.path))
    folders = [
        SourceFolder(project / "memory", source.path, slugs.info(project), agent, source.author)
        for project in projects
        # One that cannot be entered is kept, so that reading it reports why.
        if os.path.lexists(project / "memory") or not os.access(project, os.X_OK)
    ]
    return Found(folders, projects, sealed=True)


def root_near(path: Path, config: str, name: str, home: Path) -> Path | None:
    """Find `<config>/<name>` from itself, its parent, one of its projects or that one's memory.

    `home` is where the config folder is on this machine, whatever its name.
    """
    if path.name == config or path == home:
        return path / name
    for root in (path, *path.parents):
        if (root.parent.name, root.name) == (config, name) or root == home / name:
            return root if path.relative_to(root).parts[1:] in ((), ("memory",)) else None
    return None


def within(source: Source, found: Found) -> Found:
    """Keep as much of a root as the source covers."""
    return found._replace(
        folders=[folder for folder in found.folders if folder.path.is_relative_to(source.path)],
        places=[place for place in found.places if place.is_relative_to(source.path)],
    )


_CLAIM = ProjectInfo("agent-memory", "subagents", "Subagents", ("user-level subagents",))


def detect_subagents(source: Source) -> Found | None:
    path = source.path
    if path.name not in ("agent-memory", "agent-memory-local") or os.path.exists(path / ".git"):
        return None
    if has_markdown(path) or any(has_markdown(child / "memory") for child in children(path)):
        return None
    return read_subagents(source)


def read_subagents(source: Source) -> Found:
    folders = [
        SourceFolder(child, source.path, _CLAIM, "claude", source.author, child.name)
        for child in children(source.path)
    ]
    return Found(folders, [], sealed=True)


def detect_home(source: Source) -> Found | None:
    root = Source(source.path / "projects", source.author)
    if not any(slugs.is_slug(child.name) for child in children(root.path)):
        return None
    agents = Source(source.path / "agent-memory", source.author)
    found = detect_projects(root) or Found([], [])
    return Found(
        found.folders + read_subagents(agents).folders, [root.path, agents.path, *found.places]
    )
