"""Qwen Code: `~/.qwen/projects/<slug>/memory/` and `<repo>/.qwen/team-memory/`."""

from pathlib import Path

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.sources import places
from mkdocs_agent_memory.sources.layouts import Found, claude, repository


def home() -> tuple[Path, Found]:
    root = places.qwen_home() / "projects"
    return root, claude.read_projects(Source(root), "qwen")


def detect(source: Source) -> Found | None:
    if found := repository.detect_inside(source, "qwen"):
        return found
    root = claude.root_near(source.path, ".qwen", "projects", places.qwen_home())
    return (
        claude.within(source, claude.read_projects(Source(root, source.author), "qwen"))
        if root
        else None
    )
