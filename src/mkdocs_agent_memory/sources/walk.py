"""List what a memory folder holds."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.model.source import Skipped
from mkdocs_agent_memory.sources.conflicts import is_copy

MAX_DEPTH = 16
COPY = "it is a conflict copy, such as a sync tool leaves"
ACTIVITY = frozenset({"logs", "sessions", "session-memory"})
"""Subfolders that record what an agent did. They are not memory."""
_NEVER_NOTES = (".git", "node_modules")
_DATE_OR_ID = re.compile(r"\d{4}[-_/]?\d\d[-_/]?\d\d|[0-9a-f]{8}-[0-9a-f]{4}")
_LOOKS_LIKE_MARKDOWN = re.compile(r"(?i)\.(?:md|mdx|markdown|mdown|mkd)$")


class FolderContents(NamedTuple):
    files: list[tuple[str, os.DirEntry[str]]]
    """Every entry called `*.md`, readable or not, with its path relative to the folder."""
    images: list[tuple[str, os.DirEntry[str]]]
    folders: list[Path]
    skipped: list[Skipped]
    left_out: dict[str, str | None]
    """The files and folders that are not memory but may hold Markdown, with any special reason."""


def children(folder: Path) -> Iterator[Path]:
    """The folders in a folder, by name. One that cannot be listed has none."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if _is_folder(entry))
    except OSError:
        return
    yield from (folder / name for name in names)


def has_markdown(folder: Path, but: str = "") -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(is_markdown(entry.name) and entry.name != but for entry in entries)
    except OSError:
        return False


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")


def is_image(name: str) -> bool:
    """Not SVG: it can hold scripts, and text that nothing masks."""
    return name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"))


def is_left_out(path: str) -> bool:
    """Whether a path in a memory folder is in no memory. That of a folder ends in `/`."""
    *folders, _ = path.split("/")
    for depth, folder in enumerate(folders):
        if folder[:1] == "." or folder == "node_modules":
            return True
        # Further down, `sessions/` may be a topic. There only what is named by date or id is a log.
        is_at_top = folders[:depth] in ([], ["team"])  # Claude Code's shared memory has its own
        if folder.lower() in ACTIVITY and (is_at_top or _DATE_OR_ID.search(path)):
            return True
    return False


def not_memory(folder: Path, contents: FolderContents) -> Iterator[Skipped]:
    """The Markdown files that are left out on purpose, with the reason."""
    for name, reason in contents.left_out.items():
        inside = (Path(top, file) for top, _, files in os.walk(folder / name) for file in files)
        below = sorted(inside) if name.endswith("/") else [folder / name]
        for path in filter(lambda path: _LOOKS_LIKE_MARKDOWN.search(path.name), below):
            file = path.relative_to(folder).as_posix()
            if reason:
                yield Skipped(file, reason)
            elif not is_markdown(file):
                yield Skipped(file, "only files that end in .md are memory")
            elif "/." in f"/{file}":
                yield Skipped(file, "it is in a hidden folder")
            else:
                yield Skipped(file, "it is an agent's log or working file")


def walk(folder: Path, left_out: tuple[str, ...] = ()) -> FolderContents:
    """`left_out` names entries at the top of the folder."""
    listing = FolderContents([], [], [], [], {})
    _walk(folder, "", listing, left_out)
    return listing


def _walk(top: Path, prefix: str, listing: FolderContents, left_out: tuple[str, ...] = ()) -> None:
    try:
        with os.scandir(top / prefix) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        listing.skipped.append(Skipped(prefix or ".", f"it cannot be listed: {error.strerror}"))
        return
    listing.folders.append(top / prefix)
    names = {entry.name for entry in entries}
    for entry in entries:
        file = prefix + entry.name
        if meant := _misread(file):
            if is_markdown(file) or is_image(file) or _is_folder(entry):
                reason = "its name needs a UTF-8 locale, or PYTHONUTF8=1"
                listing.skipped.append(Skipped(meant, reason))
            continue
        path = f"{file}/" if _is_folder(entry) else file
        if entry.name in left_out or is_left_out(path) or _is_other_markdown(entry):
            if entry.name not in _NEVER_NOTES and not entry.is_symlink():
                listing.left_out[path] = None
        elif not is_image(entry.name) and is_copy(entry.name, names):
            listing.left_out[path] = COPY
        else:
            _take(top, file, entry, listing)


def _is_other_markdown(entry: os.DirEntry[str]) -> bool:
    return not is_markdown(entry.name) and _LOOKS_LIKE_MARKDOWN.search(entry.name) is not None


def _take(top: Path, file: str, entry: os.DirEntry[str], listing: FolderContents) -> None:
    if is_markdown(entry.name):
        listing.files.append((file, entry))
    elif is_image(entry.name):
        listing.images.append((file, entry))
    if _is_folder(entry):
        _enter(top, f"{file}/", entry, listing)


def _enter(top: Path, prefix: str, entry: os.DirEntry[str], listing: FolderContents) -> None:
    if entry.is_symlink():
        # One that stays inside leads to files that are read under their own names.
        if not real(Path(entry.path)).is_relative_to(real(top)):
            listing.skipped.append(Skipped(prefix, "it is a link out of the memory folder"))
    elif prefix.count("/") > MAX_DEPTH:
        listing.skipped.append(Skipped(prefix, f"it is over {MAX_DEPTH} folders deep"))
    else:
        _walk(top, prefix, listing)


def _misread(file: str) -> str | None:
    """The true name, if the locale garbles a UTF-8 one. No `exclude` or link would match that."""
    if file.isascii():
        return None
    try:
        meant = os.fsencode(file).decode()
    except UnicodeError:
        return None
    return meant if meant != file else None


def real(path: Path) -> Path:
    """Like `Path.resolve`, which raises on a looping symlink before Python 3.13."""
    return Path(os.path.realpath(path))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
