"""User-level subagent memory: `<config>/agent-memory/<agent>/`."""

import os

from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.model.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.walk import children, has_markdown

_CLAIM = ProjectInfo("agent-memory", "subagents", "Subagents", ("user-level subagents",))


def detect(source: Source) -> Found | None:
    path = source.path
    if path.name not in ("agent-memory", "agent-memory-local") or os.path.exists(path / ".git"):
        return None
    if has_markdown(path) or any(has_markdown(child / "memory") for child in children(path)):
        return None
    return read(source)


def read(source: Source) -> Found:
    folders = [
        SourceFolder(child, source.path, _CLAIM, "claude", source.author, child.name)
        for child in children(source.path)
    ]
    return Found(folders, [], sealed=True)
