"""From the configured sources to the memory folders in them."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.core.source import MAIN_AGENTS, SkippedSource, SourceFolder
from mkdocs_agent_memory.sources.layouts import Found, codex, gemini, qwen, repository, single, team
from mkdocs_agent_memory.sources.layouts.claude import (
    detect_home,
    detect_projects,
    detect_subagents,
    read_projects,
    read_subagents,
)
from mkdocs_agent_memory.sources.places import (
    apr_root,
    claude_config,
    claude_moved_memory,
    claude_root,
)
from mkdocs_agent_memory.sources.walk import real, walk

_OTHER_HOMES: dict[str, Callable[[], tuple[Path, Found]]] = {
    "qwen": qwen.home,
    "gemini": gemini.home,
    "codex": codex.home,
}


class Discovery(NamedTuple):
    folders: tuple[SourceFolder, ...]
    looked: tuple[Path, ...]
    places: tuple[Path, ...]
    """Where a new memory folder could appear. Some do not exist yet."""
    sealed: tuple[Path, ...]
    """No output may go into these."""
    is_fallback: bool
    hints: tuple[str, ...] = ()
    skipped_sources: tuple[SkippedSource, ...] = ()
    audit: Path | None = None
    reviews: Path | None = None
    """The file of answers and the reviews folder, which a build reads too."""


def check_sources(settings: Settings) -> None:
    """Raise for a configured source that cannot be read. A default one may well be absent."""
    for source in (*(settings.sources or ()), *settings.fallback):
        if not os.path.exists(source.path):
            problem = "does not exist. Correct the path, or remove it from the sources"
        elif not os.path.isdir(source.path):
            problem = "is not a folder. Name the folder that holds the memory"
        elif not os.access(source.path, os.R_OK | os.X_OK):
            problem = "cannot be read. Check its permissions"
        else:
            continue
        raise UserError(f"The source {source.path} {problem}.")


def discover(settings: Settings) -> Discovery:
    if settings.sources is None:
        found = list(_defaults(settings.agents))
    else:
        found = [(source.path, detect(source, settings.agents)) for source in settings.sources]
    looked = tuple(dict.fromkeys(path for path, _ in found))
    is_fallback = False
    if settings.fallback and not any(walk(f.path).files for _, one in found for f in one.folders):
        found += [(source.path, detect(source, settings.agents)) for source in settings.fallback]
        is_fallback = True
    folders = _with_windows_twins(_once([folder for _, one in found for folder in one.folders]))
    return Discovery(
        folders,
        looked,
        places=tuple(place for path, one in found for place in (path, *one.places)),
        sealed=(*(path for path, one in found if one.sealed), *(f.path for f in folders)),
        is_fallback=is_fallback,
        hints=tuple(hint for _, one in found for hint in one.hints),
        skipped_sources=tuple(left for path, one in found for left in _skipped(path, one)),
        audit=settings.audit,
        reviews=settings.reviews_folder,
    )


def detect(source: Source, agents: Collection[str] = ()) -> Found:
    layouts: tuple[Callable[[Source], Found | None], ...] = (
        team.detect,
        qwen.detect,
        gemini.detect,
        codex.detect,
        partial(repository.detect_inside, agent="serena"),
        partial(repository.detect_inside, agent="cline"),
        detect_home,
        partial(repository.detect_with_memory, agents=agents),
        single.detect_indexed,
        detect_subagents,
        detect_projects,
        partial(repository.detect, agents=agents),
        single.detect,
    )
    for layout in layouts:
        if (found := layout(source)) is not None:
            return found
    # It may yet become a projects root.
    return read_projects(source, "claude")._replace(sealed=False)


def refuse_overlap(output: Path, discovery: Discovery, label: str) -> None:
    """Raise if writing or emptying `output` could touch a source."""
    target = real(output)
    for path in (*discovery.sealed, *discovery.looked):
        if real(path).is_relative_to(target):
            raise UserError(f"{label} {output} holds the source {path}. Choose another folder.")
    if discovery.audit and real(discovery.audit).is_relative_to(target):
        raise UserError(f"{label} {output} holds the audit file. Keep that beside mkdocs.yml.")
    if discovery.reviews and real(discovery.reviews).is_relative_to(target):
        raise UserError(f"{label} {output} holds the reviews folder. Keep that beside mkdocs.yml.")
    for path in discovery.sealed:
        if target.is_relative_to(real(path)):
            raise UserError(f"{label} {output} lies in the source {path}. Choose another folder.")


def _defaults(others: Collection[str]) -> Iterator[tuple[Path, Found]]:
    claude, apr = claude_root(), apr_root()
    agents = claude_config() / "agent-memory"
    yield claude, read_projects(Source(claude), "claude")
    if moved := claude_moved_memory():
        yield moved, detect(Source(moved))
    yield agents, read_subagents(Source(agents))
    yield apr, read_projects(Source(apr), "apr")
    yield from (home() for agent, home in _OTHER_HOMES.items() if agent in others)


def _skipped(source: Path, found: Found) -> Iterator[SkippedSource]:
    """Add each place that cannot be listed, since a layout finds nothing there and says nothing."""
    yield from found.skipped_sources
    # Reading a memory folder reports its own trouble, and that of the folder around it.
    known = {path for folder in found.folders for path in (folder.path, folder.path.parent)}
    known.update(left.source / left.file for left in found.skipped_sources)
    for place in dict.fromkeys((source, *found.places)):
        if place not in known and os.path.isdir(place):
            try:
                os.scandir(place).close()
            except PermissionError as error:
                file = Path(os.path.relpath(place, source)).as_posix()
                yield SkippedSource(source, file, f"it cannot be listed: {error.strerror}")


def _once(folders: list[SourceFolder]) -> tuple[SourceFolder, ...]:
    """Keep one folder for each real one. Within a source, its own name wins over a symlink's."""
    chosen: dict[Path, SourceFolder] = {}
    for folder in folders:
        path = real(folder.path)
        first = chosen.setdefault(path, folder)
        if first.source == folder.source and _is_linked(first) and not _is_linked(folder):
            chosen[path] = folder
    return tuple(chosen.values())


def _with_windows_twins(folders: tuple[SourceFolder, ...]) -> tuple[SourceFolder, ...]:
    """Qwen Code and Gemini CLI lower-case a Windows path, and Claude Code does not."""
    cased = {
        folder.info.slug.lower(): folder.info.identities
        for folder in reversed(folders)
        if folder.agent in MAIN_AGENTS and re.match("[A-Za-z]--", folder.info.slug)
    }

    def joined(folder: SourceFolder) -> SourceFolder:
        if folder.agent in MAIN_AGENTS or not (twin := cased.get(folder.info.slug.lower())):
            return folder
        identities = (*folder.info.identities, *twin)
        return replace(folder, info=replace(folder.info, identities=identities, rank=0))

    return tuple(map(joined, folders))


def _is_linked(folder: SourceFolder) -> bool:
    return folder.path.is_symlink() or folder.path.parent.is_symlink()
