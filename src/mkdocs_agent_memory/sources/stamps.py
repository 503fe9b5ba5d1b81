"""Tell cheaply whether anything that a build read has changed since."""

import os
import stat
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.sources.discover import Discovery
from mkdocs_agent_memory.sources.instruction_files import AGENT_FOLDERS, NAMES
from mkdocs_agent_memory.sources.walk import children, real, walk

_TELLING = frozenset([*NAMES, *AGENT_FOLDERS, ".gitignore"])
_TELLING_IN_AGENT_FOLDER = _TELLING | {"rules", "instructions", "copilot-instructions.md"}
_RULE_FOLDERS = ("/.rules/", "/.claude/rules/", "/.cursor/rules/", "/.github/instructions/")


def stamp(path: Path | os.DirEntry[str]) -> Hashable:
    """Return a value that changes with a file, or with a folder's entries that agents look for."""
    try:
        status = path.stat()
        if not stat.S_ISDIR(status.st_mode):
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        names = frozenset(entry.name for entry in Path(path).iterdir())
    except (OSError, ValueError):
        return None
    if any(folder in f"{Path(path).as_posix()}/" for folder in _RULE_FOLDERS):
        return frozenset(name for name in names if not name.startswith("."))
    return names & (_TELLING_IN_AGENT_FOLDER if path.name in AGENT_FOLDERS else _TELLING)


class Survey(NamedTuple):
    state: Hashable
    """Differs if a file that a build reads does."""
    folders: set[Path]
    """Whose files matter."""
    places: set[Path]
    """Where a folder that matters could appear."""


def survey(discovery: Discovery) -> Survey:
    folders = set()
    files: list[object] = []
    for folder in discovery.folders:
        listing = walk(folder.path, folder.left_out)
        folders.update(listing.folders)
        entries = [entry for _, entry in (*listing.files, *listing.images)]
        files += [(entry.path, stamp(entry)) for entry in entries]
        if folder.collected:  # a team's manifest lies beside the folders, and can change alone
            folders.add(folder.path.parent)
            files.append((folder.collected, folder.info, *folder.originals.items()))
    if discovery.audit:
        folders.add(_nearest(real(discovery.audit).parent))
        files.append(stamp(discovery.audit))
    if reviews := discovery.reviews:
        projects = list(children(reviews))
        folders.update(filter(os.path.isdir, [reviews]), projects, *map(children, projects))
        files += [(entry.path, stamp(entry)) for one in projects for entry in review_files(one)]
    places = {
        *discovery.places,
        *filter(None, [reviews]),
        *(folder.path.parent for folder in discovery.folders),
    }
    return Survey(tuple(files), folders, set(map(_nearest, places)) - folders)


def review_files(project: Path) -> list[os.DirEntry[str]]:
    """List the records in one project's part of a reviews folder. No symlink is followed."""
    found: list[os.DirEntry[str]] = []
    for kind in () if project.is_symlink() else children(project):
        with suppress(OSError), os.scandir(kind) as entries:
            found += () if kind.is_symlink() else (e for e in entries if e.name.endswith(".json"))
    return sorted(found, key=lambda entry: entry.path)


def _nearest(place: Path) -> Path:
    return next((path for path in (place, *place.parents) if os.path.isdir(path)), place)
