"""A cheap look at the sources, to tell whether a build would read anything new."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.sources.discover import Discovery
from mkdocs_agent_memory.sources.stamps import stamp
from mkdocs_agent_memory.sources.walk import real, walk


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
    places = {*discovery.places, *(folder.path.parent for folder in discovery.folders)}
    return Survey(tuple(files), folders, set(map(_nearest, places)) - folders)


def _nearest(place: Path) -> Path:
    return next((path for path in (place, *place.parents) if os.path.isdir(path)), place)
