"""Record the memory that no repository of the user's tracks."""

import contextlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.messages import UnreadableError, UserError, count
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import Library, Note, SourceFolder
from mkdocs_agent_memory.core.workers import Task
from mkdocs_agent_memory.history import store
from mkdocs_agent_memory.history.repository import (
    Folders,
    Repository,
    by_prefix,
    deleted,
    is_newer,
    on_disk,
    open_repository,
    own_repositories,
    started_after,
    tree,
)
from mkdocs_agent_memory.sources.files import read_bytes
from mkdocs_agent_memory.sources.walk import real


class Recorded(NamedTuple):
    files: int
    """How many were new, changed or gone."""
    folders: int
    """How many the snapshots cover."""


class _Plan(NamedTuple):
    written: dict[str, tuple[Note, float]]
    removed: list[str]
    first: list[str]


def record(library: Library, settings: Settings, cache: Cache) -> Task[Report]:
    """Start a snapshot for `serve`, in a worker if there can be one."""
    if not settings.snapshots:
        return Task(Report)
    cache.call(_first_look)  # here, since a worker's cache is lost with it
    recording = Task(partial(_reported, library, cache))
    recording.start()
    return recording


def _reported(library: Library, cache: Cache) -> Report:
    """Take a snapshot, and make a notice of how it went."""
    try:
        files = snapshot(library, cache).files
    except UserError as error:
        return Report(notices=(str(error),))
    said = f"Recorded {count(files, 'file')} in {store.home()}."
    return Report(notices=(said,) if files else ())


def snapshot(library: Library, cache: Cache = NO_CACHE) -> Recorded:
    """Record the folders. One that the library lacks keeps its last state: it may be unmounted."""
    if library.is_fallback or not (library.projects or library.emptied):
        return Recorded(0, 0)
    try:
        return _snapshot(library, cache)
    except UserError as error:
        raise UserError(f"No snapshot was taken: {error}.") from None
    except OSError as error:
        reason = error.strerror or str(error)
        raise UserError(
            f"No snapshot was taken: {store.home()} cannot be written ({reason}). Check its free "
            "space and permissions. If it is damaged, move it away to start a new history."
        ) from None


def _first_look() -> float:
    """Return the time, which the cache keeps from when `serve` started. A later file is new."""
    return time.time()


def _snapshot(library: Library, cache: Cache) -> Recorded:
    if not shutil.which("git"):
        raise UserError("git is not installed")
    folders = [folder for project in library.projects for folder in project.folders]
    own, loose = own_repositories([*folders, *library.emptied], cache)
    covered = len({folder.path for folder in loose} & {folder.path for folder in folders})
    inside = by_prefix(None, loose)
    repository = open_repository(None, inside)
    if not any(plan := _plan(repository, inside, own, cache)):
        return Recorded(0, covered)
    home = real(store.home())
    for source in (*library.looked, *(folder.path for folder in folders)):
        if home.is_relative_to(real(source)):
            raise UserError(
                f"{store.home()} lies in the source {source}. Set XDG_STATE_HOME to another folder"
            )
    with store.writing():
        if (latest := open_repository(None, inside)) != repository:  # another writer came first
            repository, plan = latest, _plan(latest, inside, own, cache)
        if any(plan):
            store.git("fast-import", "--quiet", "--done", stdin=b"".join(_commit(repository, plan)))
            with contextlib.suppress(OSError):  # the snapshot is safe, packed or not
                store.git("gc", "--auto", "--quiet")
    return Recorded(len(plan.written) + len(plan.removed), covered)


def _plan(
    repository: Repository | None, folders: Folders, own: Iterable[Repository], cache: Cache
) -> _Plan:
    plan = _Plan({}, [], [])
    stored = cache.call(tree, repository) if repository else {}
    earlier = [*own, *filter(None, [repository])]
    for prefix, folder in folders.items():
        known = stored.get(prefix, {})
        if folder.notes and not known and not _is_new(folder, earlier, cache):
            plan.first.append(prefix)
        for note in folder.notes:
            if not known:
                plan.written[prefix + note.file] = (note, note.modified.timestamp())
            elif (found := on_disk(note, cache)) and found[0] != known.get(note.file):
                plan.written[prefix + note.file] = (note, min(found[1], time.time()))
        plan.removed.extend(prefix + file for file in deleted(folder, known))
    return plan


def _is_new(folder: SourceFolder, earlier: Iterable[Repository], cache: Cache) -> bool:
    return is_newer(folder, cache.call(_first_look)) or bool(started_after(folder, earlier, cache))


def _commit(repository: Repository | None, plan: _Plan) -> Iterator[bytes]:
    """Yield the input for `git fast-import`, which moves the branch only once it reads `done`."""
    times = {path: int(seconds) for path, (_, seconds) in plan.written.items()}
    yield f"commit {store.BRANCH}\ncommitter agent-memory <> {int(time.time())} +0000\n".encode()
    yield _data(json.dumps({"first": plan.first, "times": times}).encode())
    if repository:
        yield f"from {repository.head}\n".encode()
    for path in plan.removed:
        yield b"D %b\n" % _quoted(path)
    for path, (note, _) in plan.written.items():
        try:
            yield b"M 100644 inline %b\n%b" % (_quoted(path), _data(read_bytes(note.path)))
        except UnreadableError:
            continue  # gone since it was read, which the next snapshot sees
    yield b"done\n"


def _data(data: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(data), data)


def _quoted(path: str) -> bytes:
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return b'"%b"' % escaped.replace(b"\n", b"\\n")
