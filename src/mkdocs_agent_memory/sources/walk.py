"""List what a memory folder holds, without logs and the copies that sync tools leave."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.source import Skipped

_SURE = re.compile(
    r"""\.sync-conflict-[\w-]+                                   # Syncthing
      | [ ]?[(\[][^()\[\]/]{0,80}(?:conflicted[ ]copy|case[ ]conflict|SFConflict|in[ ]Konflikt
          |en[ ]conflicto|en[ ]conflit|em[ ]conflito|in[ ]conflitto
          |конфликтующая|冲突副本|競合コピー)
          [^()\[\]/]{0,80}[)\]]                                  # Dropbox, Nextcloud, Obsidian
      | [ ]?[(\[](?:\#[ ]\w+[ ])?conflict(?:ed)?(?:[ ](?:copy|\d)[^()\[\]/]{0,80})?[)\]]
                                                                 # Google Drive, pCloud, Proton
      | [-_ ]conflicted[-_ ]copy[\d_ -]*(?=\.\w{2,4}$)
      | _conflict-\d{8}-\d{6} | \.conflict\d+                    # ownCloud, Resilio, rclone
      | _[^_/]{1,64}_[a-z]{3}-\d\d-\d{6}-\d{4}_\w*Conflict       # Synology
      | (?-i:_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+)                  # git mergetool
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LIKELY = re.compile(
    r"""(?: [ ]?\(\d{1,2}\) | [ ](?:-[ ])?(?i:copy|kopie|copie|copia|副本)(?:[ ]\(?\d{1,2}\)?)?
          | (?<=[a-z\dY])[ ][2-9]                                # iCloud
          | -(?:DESKTOP|LAPTOP)-[A-Z\d]{5,8}(?:-\d)?             # OneDrive adds the machine's name
          | -[A-Z][\w’']*[ -]PC\b[\w -]{0,20}
          | -(?:[A-Z][\w’']*[ -])?(?:MacBook|iMac|Mac[ -]mini)\b[\w -]{0,20}
          | \.(?:orig|bak|conflict)
        )(?=(?:\.\w{2,4})?$)""",
    re.VERBOSE,
)
"""Endings that a person might also give to a file of its own."""
_POSSIBLE = re.compile(r"(?: ?\([^()/]*\)|-[A-Z][A-Z\d-]+)(?=\.\w{2,4}$)")
"""Any remark in brackets, or a machine's name: enough to withhold a copy, but not to ignore it."""


@cache
def is_conflict(path: str) -> bool:
    """Tell whether a path's name alone shows it to be a conflict copy, or to lie in one."""
    return _SURE.search(path) is not None


def original_of(path: str) -> str | None:
    """Return the path that this may be a copy of."""
    original = _likely_original(path) or _POSSIBLE.sub("", path)
    return original if original != path else None


@cache
def _likely_original(path: str) -> str | None:
    original = _LIKELY.sub("", _SURE.sub("", path))
    return original if original != path else None


def is_copy(name: str, siblings: set[str]) -> bool:
    """Tell whether an entry of a folder is a copy, given the names beside it.

    "Meeting 2.md" beside "Meeting.md" is a note of its own: an agent's file names have no capital
    first letter and no space, but for MEMORY.md.
    """
    original = _likely_original(name)
    if not original or is_conflict(name):
        return bool(original)
    is_agents = original == "MEMORY.md" or (" " not in original and not original[:1].isupper())
    is_numbered = re.search(r" \d(?:\.\w+)?$", name)
    return original in siblings and (is_agents or not is_numbered)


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
    return (folder / name for name in folder_names(folder))


def folder_names(folder: Path | str) -> list[str]:
    """List the folders in a folder, by name. One that cannot be listed has none."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if _is_folder(entry))
    except OSError:
        return []


def has_markdown(folder: Path, but: str = "") -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(is_markdown(entry.name) and entry.name != but for entry in entries)
    except OSError:
        return False


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")


def is_image(name: str) -> bool:
    """Tell whether it names an image. SVG does not count: it can hold scripts and secrets."""
    return name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"))


def is_left_out(path: str) -> bool:
    """Tell whether a path in a memory folder is in no memory. That of a folder ends in `/`."""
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
    """List the Markdown files that are left out on purpose, with the reason."""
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
    """List a memory folder at every depth, but for the entries at its top in `left_out`."""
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
    """Return the true name if the locale garbles it, so that no `exclude` or link would match."""
    if file.isascii():
        return None
    try:
        meant = os.fsencode(file).decode()
    except UnicodeError:
        return None
    return meant if meant != file else None


def real(path: Path) -> Path:
    """Resolve a path. `Path.resolve` raises on a looping symlink before Python 3.13."""
    return Path(os.path.realpath(path))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
