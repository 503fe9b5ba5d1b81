"""Gemini CLI: `~/.gemini/tmp/<id>/memory/`, without its drafts: `.patch` files and `skills/`."""

import json
import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import slugs
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.layouts import Found, claude, named_after
from mkdocs_agent_memory.sources.places import gemini_home
from mkdocs_agent_memory.sources.walk import children


def home() -> tuple[Path, Found]:
    root = gemini_home() / "tmp"
    return root, _read(Source(root))


def detect(source: Source) -> Found | None:
    root = claude.root_near(source.path, ".gemini", "tmp", gemini_home())
    return claude.within(source, _read(Source(root, source.author))) if root else None


def _read(source: Source) -> Found:
    paths = _paths(source.path.parent / "projects.json")
    places = list(children(source.path))
    folders = [
        SourceFolder(
            at / "memory",
            source.path,
            _claim(at, paths.get(at.name)),
            "gemini",
            source.author,
            left_out=("skills",),
        )
        for at in places
        if os.path.lexists(at / "memory")
    ]
    return Found(folders, places, sealed=True)


def _paths(file: Path) -> dict[str, str]:
    """Read each project's path, by its id. Without the file, projects go by their ids."""
    try:
        data = json.loads(read_text(file))
        return {id_: path for path, id_ in data.get("projects", data).items()}
    except (UnreadableError, ValueError, AttributeError, TypeError, RecursionError):
        return {}


def _claim(project: Path, path: str | None) -> ProjectInfo:
    slug = slugs.claude_slug(path or "")
    if not path or not slugs.is_slug(slug):
        return named_after(project)
    # Claude Code's slug for the same path, so that the two agents' memory is one project.
    info = slugs.info(project.with_name(slug[: slugs.MAX_SLUG]))
    name = info.name if info.id == "home" else PureWindowsPath(path).name
    return replace(info, name=name or info.name, identities=(slug,))
