"""Keep a folder equal to an export, and touch nothing in it that an export did not write."""

import contextlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.urls import disk_name
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.sources.walk import real

_MANIFEST = ".agent-memory-export.json"


def write_folder(out: Path, assets: Iterable[Asset]) -> None:
    """Write the export. Whatever can be refused is refused before any file changes."""
    top = real(out)
    before = _written_before(out)
    contents = {name: make() for name, make in assets}
    for name in (_MANIFEST, *before, *contents):
        path = top / disk_name(name)
        if real(path) != path or top not in path.parents:
            raise UserError(f"{out / name} is a link, or lies outside {out}. Remove it.")
        if name != _MANIFEST and name not in before and os.path.lexists(path):
            raise UserError(f"{out / name} was not written by an export. Move it away.")

    # In this order, the manifest names every exported file wherever the run is interrupted.
    for name in before - contents.keys():
        storage.remove(top / disk_name(name), top)
    top.mkdir(parents=True, exist_ok=True)
    listing = json.dumps({"version": 1, "files": sorted(contents)}, indent=0)
    storage.write_whole(top / _MANIFEST, listing.encode(), top / f"{_MANIFEST}.new")
    for name, content in contents.items():
        path = top / disk_name(name)
        data = content if isinstance(content, bytes) else content.encode()
        if not path.exists() or path.read_bytes() != data:  # or a watcher would see every file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def _written_before(out: Path) -> set[str]:
    if not os.path.lexists(out):
        return set()
    if not out.is_dir():
        raise UserError(f"--out {out} is not a folder.")
    if not os.path.lexists(out / _MANIFEST):
        if any(not path.name.startswith(".") for path in out.iterdir()):
            raise UserError(
                f"--out {out} holds files that no export wrote. Choose a new or empty folder."
            )
        return set()
    with contextlib.suppress(ValueError):
        match json.loads((out / _MANIFEST).read_bytes()):
            case {"version": 1, "files": [*names]} if all(isinstance(x, str) for x in names):
                return set(names)
    raise UserError(
        f"{out / _MANIFEST} is damaged, or from a newer version. Delete {out} and export again."
    )
