"""A team folder, as `collect` writes it: `<author>/machine-<id>/<part>/`."""

import os
from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.core.source import ProjectInfo, SkippedSource, SourceFolder
from mkdocs_agent_memory.sources import manifest
from mkdocs_agent_memory.sources.layouts import Found
from mkdocs_agent_memory.sources.walk import children, real

_RANK = 2
"""Above a slug's, so that a laptop that also shows its own memory has the team's URLs."""


def detect(source: Source) -> Found | None:
    """Read a team folder, or one author's folder in it."""
    authors = [source.path, *(c for c in children(source.path) if c.name[0] not in "-.")]
    machines = [c for at in authors for c in children(at) if manifest.MACHINE.fullmatch(c.name)]
    if not any(os.path.lexists(machine / manifest.NAME) for machine in machines):
        return None
    found = [one for machine in machines for one in _read(source, machine)]
    folders = [one for one in found if isinstance(one, SourceFolder)]
    # The first to be collected gives a project its id, and keeps the plain prefix.
    folders.sort(key=lambda folder: (folder.info.since, folder.path))
    skipped = tuple(one for one in found if isinstance(one, SkippedSource))
    return Found(folders, [*authors, *machines], skipped_sources=skipped)


def _read(source: Source, machine: Path) -> Iterator[SourceFolder | SkippedSource]:
    """Yield each folder that one machine collected, or why it cannot be read."""
    place = machine.relative_to(source.path)
    try:
        if real(machine) != real(source.path) / place:
            raise UnreadableError("it is behind a symlink")
        read = manifest.read(machine)
    except UnreadableError as error:
        yield SkippedSource(source.path, place.as_posix(), str(error))
        return
    for name, part in read.parts.items():
        if (machine / name).is_symlink():
            yield SkippedSource(source.path, (place / name).as_posix(), "it is a symlink")
        elif os.path.isdir(machine / name):
            yield SourceFolder(
                machine / name,
                source.path,
                _claim(read.author, part),
                part.agent,
                read.author,
                part.subagent,
                collected=read.collected,
                origin=part.origin,
                originals=part.files,
            )


def _claim(author: str, part: manifest.CollectedFolder) -> ProjectInfo:
    """Say which project a copy is of. A name alone joins nothing: two `api` folders may differ."""
    if part.remote:
        identity = part.remote.lower()
    else:
        identity = f"team: {part.project}" if part.shared else f"team: {author}/{part.alias}"
    return ProjectInfo(
        slug=part.alias,
        id=part.project,
        name=part.name,
        identities=(identity,),
        rank=_RANK,
        remote=part.remote,
        since=part.since,
    )
