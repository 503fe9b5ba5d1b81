"""Codex: `$CODEX_HOME/memories/`, one folder for all of a user's projects."""

import os
from pathlib import Path

from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.model.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import homes
from mkdocs_agent_memory.sources.layouts import Found

_CLAIM = ProjectInfo("codex", "codex", "Codex", ("Codex's memories",))
_WORKING_FILES = ("rollout_summaries", "raw_memories.md", "phase2_workspace_diff.md")
"""What Codex distils its memory from. They retell whole sessions."""


def home() -> tuple[Path, Found]:
    folder = homes.codex_home() / "memories"
    return folder, _read(Source(folder), folder)


def detect(source: Source) -> Found | None:
    path = source.path
    if _is_home(path) or _has_working_files(path / "memories"):
        return _read(source, path / "memories")
    if (path.name == "memories" and _is_home(path.parent)) or _has_working_files(path):
        return _read(source, path)
    return None


def _read(source: Source, path: Path) -> Found:
    folder = SourceFolder(
        path, source.path, _CLAIM, "codex", source.author, left_out=_WORKING_FILES
    )
    return Found([folder] if os.path.lexists(path) else [], [])


def _is_home(path: Path) -> bool:
    return path.name == ".codex" or path == homes.codex_home()


def _has_working_files(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _WORKING_FILES)
