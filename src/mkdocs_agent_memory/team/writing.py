"""Change files so that a kill at any point leaves each of them whole."""

import errno
import os
from contextlib import suppress
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.sources.walk import is_image
from mkdocs_agent_memory.team.state import state_file

_UNFINISHED = ".collect-unfinished"
"""One name is enough, since runs take turns."""


def refuse_links(top: Path, paths: set[Path]) -> None:
    """Git checks symlinks out, and one in the way would lead a write or a deletion elsewhere."""
    for folder in sorted({at for path in paths for at in path.parents if top in at.parents}):
        if folder.is_symlink():
            raise UserError(f"{folder} is a symlink, which `collect` does not follow. Remove it.")


def holds(path: Path, data: bytes) -> bool:
    """Git may have checked text out with other line ends."""
    if path.is_symlink() or not os.path.isfile(path):
        return False
    found = path.read_bytes()
    return data == (found if is_image(path.name) else found.replace(b"\r\n", b"\n"))


def write(path: Path, data: bytes, top: Path, *, durable: bool = False) -> None:
    """Prepared outside the team's repository, or in `top` where that is on another disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _write_through(state_file().with_name(_UNFINISHED), path, data, durable)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _write_through(top / _UNFINISHED, path, data, durable)


def _write_through(unfinished: Path, path: Path, data: bytes, durable: bool) -> None:
    unfinished.unlink(missing_ok=True)
    try:
        with unfinished.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def remove(path: Path, top: Path) -> None:
    """With the folders below `top` that it leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.relative_to(top).parents[:-1]:
            (top / folder).rmdir()


def clear_unfinished(top: Path) -> None:
    (top / _UNFINISHED).unlink(missing_ok=True)
