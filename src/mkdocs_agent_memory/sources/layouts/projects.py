"""A projects root: `<slug>/memory/`, as Claude Code and apr keep it."""

import os
from pathlib import Path

from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.model.source import SourceFolder
from mkdocs_agent_memory.sources import slugs
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.walk import children, has_markdown


def detect(source: Source) -> Found | None:
    if not os.path.isfile(source.path / "MEMORY.md") and _is_root(source.path):
        return read(source, "apr" if source.path.parent.name == "apr" else "claude")
    return None


def _is_root(path: Path) -> bool:
    """Without slugs it takes more, since any folder may have a `src/memory/README.md`."""
    projects = list(children(path))
    if any(slugs.is_slug(project.name) for project in projects):
        return True
    if has_markdown(path, but="README.md") or os.path.exists(path / ".claude"):
        return False
    if os.path.exists(path / ".git"):
        return any(os.path.isfile(project / "memory/MEMORY.md") for project in projects)
    return any(has_markdown(project / "memory") for project in projects)


def read(source: Source, agent: str) -> Found:
    projects = list(children(source.path))
    folders = [
        SourceFolder(project / "memory", source.path, slugs.info(project), agent, source.author)
        for project in projects
        # One that cannot be entered is kept, so that reading it reports why.
        if os.path.lexists(project / "memory") or not os.access(project, os.X_OK)
    ]
    return Found(folders, projects, sealed=True)


def root_near(path: Path, config: str, name: str, home: Path) -> Path | None:
    """`<config>/<name>`, from that, its parent, one of its projects or that one's memory.

    `home` is where the config folder is on this machine, whatever its name.
    """
    if path.name == config or path == home:
        return path / name
    for root in (path, *path.parents):
        if (root.parent.name, root.name) == (config, name) or root == home / name:
            return root if path.relative_to(root).parts[1:] in ((), ("memory",)) else None
    return None


def within(source: Source, found: Found) -> Found:
    """As much of a root as the source covers."""
    return found._replace(
        folders=[folder for folder in found.folders if folder.path.is_relative_to(source.path)],
        places=[place for place in found.places if place.is_relative_to(source.path)],
    )
