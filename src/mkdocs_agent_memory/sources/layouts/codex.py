"""Codex: `memories/` and `memories_v2/` in `$CODEX_HOME`, for all of a user's projects."""

import os
from pathlib import Path

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import places
from mkdocs_agent_memory.sources.layouts import Found

_CLAIM = ProjectInfo("codex", "codex", "Codex", ("Codex's memories",))
_FOLDERS = ("memories", "memories_v2")
_WORKING_FILES = ("rollout_summaries", "raw_memories.md", "phase2_workspace_diff.md")
"""What Codex distils its memory from. They retell whole sessions."""


def home() -> tuple[Path, Found]:
    folders = [places.codex_home() / name for name in _FOLDERS]
    return folders[0], _read(Source(folders[0]), folders)


def detect(source: Source) -> Found | None:
    path = source.path
    folders = [path / name for name in _FOLDERS]
    if _is_home(path) or any(map(_has_working_files, folders)):
        return _read(source, folders)
    if (path.name in _FOLDERS and _is_home(path.parent)) or _has_working_files(path):
        return _read(source, [path])
    return None


def _read(source: Source, paths: list[Path]) -> Found:
    folders = [
        SourceFolder(path, source.path, _CLAIM, "codex", source.author, left_out=_WORKING_FILES)
        for path in paths
        if os.path.lexists(path)
    ]
    return Found(folders, paths[1:])


def _is_home(path: Path) -> bool:
    return path.name == ".codex" or path == places.codex_home()


def _has_working_files(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _WORKING_FILES)
