"""One memory folder, or the folder that holds it as `memory/`."""

import os
from pathlib import Path

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import SourceFolder
from mkdocs_agent_memory.sources import slugs
from mkdocs_agent_memory.sources.layouts import Found, named_after
from mkdocs_agent_memory.sources.walk import has_markdown

_NAMED_AFTER_PARENT = ("memory", ".claude", "claude-memory")
_PER_SUBAGENT = ("agent-memory", "agent-memory-local")


def detect_indexed(source: Source) -> Found | None:
    return _read(source, source.path) if os.path.isfile(source.path / "MEMORY.md") else None


def detect(source: Source) -> Found | None:
    path = source.path
    # Beside a project's memory lie its plans and transcripts.
    is_project = slugs.is_slug(path.name) and os.path.isdir(path / "memory")
    if path.name == "memory" or (has_markdown(path) and not is_project):
        return _read(source, path)
    return _read(source, path / "memory") if os.path.isdir(path / "memory") else None


def _read(source: Source, folder: Path) -> Found:
    subagent = folder.name if folder.parent.name in _PER_SUBAGENT else None
    owner = folder.parent.parent if subagent else folder
    while owner.name in _NAMED_AFTER_PARENT:
        owner = owner.parent
    info = slugs.info(owner) if slugs.is_slug(owner.name) else named_after(owner)
    return Found([SourceFolder(folder, source.path, info, "claude", source.author, subagent)], [])
