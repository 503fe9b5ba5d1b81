"""The shapes that a source can have.

A layout is a function that returns what it finds in a source, or None if the source has another
shape. `discover.detect` lists them in the order in which they are tried.
"""

from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.source import ProjectInfo, SkippedSource, SourceFolder
from mkdocs_agent_memory.core.urls import slugify


class Found(NamedTuple):
    folders: list[SourceFolder]
    places: list[Path]
    """Where a new memory folder could appear, for `serve` to watch."""
    sealed: bool = False
    """Whether all of the source is the agent's, so that no output may go anywhere in it."""
    hints: tuple[str, ...] = ()
    """What was found but not read, for the terminal."""
    skipped_sources: tuple[SkippedSource, ...] = ()


def named_after(folder: Path) -> ProjectInfo:
    """Name a project after its folder. A home folder is `home`, since its name is the user's."""
    name = "home" if folder == Path.home() else folder.name
    return ProjectInfo(name, slugify(name) or "project", name, (str(folder),))
