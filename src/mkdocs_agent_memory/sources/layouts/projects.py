"""A projects root: `<slug>/memory/`, as Claude Code and apr keep it."""

import os

from mkdocs_agent_memory.model.library import Folder
from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.sources import slugs
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.walk import children, has_markdown


def detect(source: Source) -> Found | None:
    if not os.path.isfile(source.path / "MEMORY.md") and any(
        slugs.is_slug(child.name) or has_markdown(child / "memory")
        for child in children(source.path)
    ):
        return read(source, "apr" if source.path.parent.name == "apr" else "claude")
    return None


def read(source: Source, agent: str) -> Found:
    projects = list(children(source.path))
    folders = [
        Folder(project / "memory", source.path, slugs.claim(project), agent, source.author)
        for project in projects
        # One that cannot be entered is kept, so that reading it reports why.
        if os.path.lexists(project / "memory") or not os.access(project, os.X_OK)
    ]
    return Found(folders, projects, sealed=True)
