"""Which images go out with a memory."""

import os
import posixpath
from pathlib import Path

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources.files import read_bytes
from mkdocs_agent_memory.sources.walk import is_image, is_left_out, real

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")


def find_image(folder: Path, file: str, target: str) -> tuple[str, Path] | None:
    """The path in the folder and on disk, if a memory's image lies inside its own folder.

    Raises UnreadableError for one that is there but cannot be used.
    """
    top = real(folder)
    for name in dict.fromkeys([posixpath.join(posixpath.dirname(file), target), target]):
        path = real(top / name)
        if not path.is_relative_to(top) or not os.path.exists(path) or not is_image(path.name):
            continue
        inside = path.relative_to(top)
        if any(map(is_left_out, inside.parts[:-1])):
            continue
        data = read_bytes(path)
        if not (data.startswith(_SIGNATURES) or data[8:12] in (b"WEBP", b"avif")):
            raise UnreadableError("it is not an image")
        return inside.as_posix(), path
    return None
