"""Read and write the files of a reviews folder: `<project>/<kind>s/<name>-<hash>.json`.

A file holds one record, is named after its content, and is never changed. So two people's runs
only ever add and delete files, and git merges those without a conflict.
"""

import hashlib
import os
from collections.abc import Hashable, Iterator
from pathlib import Path

import msgspec

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UnreadableError, UserError
from mkdocs_agent_memory.core.urls import digest, slugify
from mkdocs_agent_memory.links.resolver import stem
from mkdocs_agent_memory.reviews.records import VERSION, Record, Seen, named_files
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.stamps import review_files, stamp

_MAX_NAME = 40
_YEARS = range(1970, 3000)


def folder_names(project: str, remote: str | None) -> list[str]:
    """List the folders that may hold a project's records. New ones go into the first.

    That is named after the remote, since a project's id depends on what each clone is called.
    """
    if not remote:
        return [project]
    return [f"{slugify(remote.rpartition('/')[2])}-{digest(remote.lower())}", project]


def read(folder: Path, cache: Cache) -> Iterator[tuple[Path, Record | str]]:
    """Yield each file of one project's folder with its record, or with why it has none."""
    for entry in review_files(folder):
        if entry.is_symlink():
            yield Path(entry.path), "it is a symlink"
        else:
            yield Path(entry.path), cache.call(_read, entry.path, stamp(entry))


def _read(path: str, _stamp: Hashable) -> Record | str:
    try:
        text = read_text(Path(path))
        if (version := msgspec.json.decode(text, type=storage.Versioned).version) > VERSION:
            return f"it has format version {version}. Upgrade mkdocs-agent-memory"
        record: Record = msgspec.json.decode(text, type=Record)
        if not isinstance(record, Seen) and record.when.year not in _YEARS:
            return "its date cannot be right"
    except UnreadableError as error:
        return str(error)
    except (msgspec.DecodeError, RecursionError):
        return "it is damaged. Restore it from git, or delete it"
    return record


def write(folder: Path, record: Record) -> Path:
    """Add a record to one project's folder, and return its file."""
    fields = msgspec.to_builtins(record)
    data = msgspec.json.format(msgspec.json.encode(fields))
    id_ = hashlib.sha256(data).hexdigest()[:12]
    # Git takes a file that is half like a deleted one for its new name, and that can conflict.
    fields["padding"] = f"{id_} " * (len(data) // len(id_) + 1)
    names = [slugify(stem(file))[:_MAX_NAME].strip("-") for file in named_files(record)[:1]]
    kind: str = fields["kind"] + "s" * bool(names)
    path = folder / kind / f"{'-'.join([*filter(None, names), id_])}.json"
    for place in (folder, path.parent):
        if place.is_symlink():
            raise UserError(f"{place} is a symlink, which is not followed. Remove it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
    storage.write_whole(path, text, path.with_name(f".{os.getpid()}.tmp"))
    return path
