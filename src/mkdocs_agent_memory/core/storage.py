"""Keep files of our own so that neither a kill nor a second run can damage them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from platformdirs import user_state_path

if sys.platform != "win32":
    import fcntl


class Versioned(msgspec.Struct, frozen=True):
    """The format version of a stored file, which is read before the rest can be trusted."""

    version: int


def state_folder() -> Path:
    return user_state_path("mkdocs-agent-memory", appauthor=False)


def private_state_folder() -> Path:
    """Make the state folder, for this user alone."""
    _make_private(state_folder())
    return state_folder()


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


@contextmanager
def locked(file: Path, seconds: int, busy: Exception) -> Iterator[None]:
    """Hold a lock in the state folder, or raise `busy`. The system frees that of a killed run."""
    from filelock import FileLock, Timeout  # most runs take no lock

    private_state_folder()
    _make_private(file.parent)
    try:
        with FileLock(file, timeout=seconds, mode=0o600):
            yield
    except Timeout:
        raise busy from None


@contextmanager
def locked_folder(folder: Path, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Make the folder and be its only user, without a lock file. Windows takes no lock."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            yield
            return
        try:
            descriptor = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:
            continue
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                waiting()
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            if _is_still_at(descriptor, folder):  # the user before this one may have removed it
                yield
                return
        finally:
            os.close(descriptor)


def _is_still_at(descriptor: int, path: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False


def write_whole(path: Path, data: bytes, draft: Path, *, durable: bool = False) -> None:
    """Replace a file in one step, by way of `draft`, which is on the same disk and ours alone."""
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        error.filename = error.filename or str(draft)  # a full disk names no file
        raise
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path, top: Path) -> None:
    """Delete a file, and the folders below `top` that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.relative_to(top).parents[:-1]:
            (top / folder).rmdir()
