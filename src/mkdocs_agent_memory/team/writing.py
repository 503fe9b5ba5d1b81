"""Change files so that a kill at any point leaves each of them whole."""

import errno
import os
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.sources.walk import is_image
from mkdocs_agent_memory.storage import state_folder, write_whole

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
        write_whole(path, data, state_folder() / _UNFINISHED, durable=durable)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        write_whole(path, data, top / _UNFINISHED, durable=durable)


def clear_unfinished(top: Path) -> None:
    (top / _UNFINISHED).unlink(missing_ok=True)
