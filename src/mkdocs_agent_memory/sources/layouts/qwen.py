"""Qwen Code: `~/.qwen/projects/<slug>/memory/` and `<repo>/.qwen/team-memory/`."""

from pathlib import Path

from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.sources import homes
from mkdocs_agent_memory.sources.layouts import Found, projects, repository


def home() -> tuple[Path, Found]:
    root = homes.qwen_home() / "projects"
    return root, projects.read(Source(root), "qwen")


def detect(source: Source) -> Found | None:
    if found := repository.detect_inside(source, "qwen"):
        return found
    root = projects.root_near(source.path, ".qwen", "projects", homes.qwen_home())
    return (
        projects.within(source, projects.read(Source(root, source.author), "qwen"))
        if root
        else None
    )
