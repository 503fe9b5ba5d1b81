"""List a repository's files as git sees them, and tell which of them instruct an agent."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from pathspec import GitIgnoreSpec

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.files import read_text

LOCAL = "CLAUDE.local.md"
NAMES = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", LOCAL, "GEMINI.md", "QWEN.md")
AGENT_FOLDERS = (".claude", ".cursor", ".github", ".rules")
MAX_DEPTH = 32

_NOT_SEARCHED = (".git", "node_modules")
_LOOSE_DEPTH = 3
_LOOSE_FILES = 2000
_SCANNED_FOLDERS = 128
"""The shallowest of a repository."""

Family = Literal["instructions", "layered", "claude", "cursor", "copilot"]
"""All but the first are kinds of path-scoped rule."""


class InstructionKind(NamedTuple):
    family: Family
    folder: str
    """What the file is about: empty for the root, else ending in `/`."""


_FOLDER = r"(?P<folder>(?:[^/]+/)*?)"
_ANY_NAME = "|".join(map(re.escape, NAMES))
_PLACES: tuple[tuple[Family, re.Pattern[str]], ...] = (
    ("claude", re.compile(rf"{_FOLDER}\.claude/rules/.+\.md")),
    ("cursor", re.compile(rf"{_FOLDER}\.cursor/rules/.+\.mdc")),
    ("layered", re.compile(r"(?P<folder>)\.rules/[^/]+\.md")),
    ("copilot", re.compile(r"(?P<folder>)\.github/instructions/.+\.instructions\.md")),
    ("instructions", re.compile(r"(?P<folder>)\.github/copilot-instructions\.md")),
    ("instructions", re.compile(rf"{_FOLDER}(?:\.claude/(?:CLAUDE|AGENTS)\.md|{_ANY_NAME})")),
)


def place_of(file: str) -> InstructionKind | None:
    """Say which agents read a file and where it applies, or return None if none looks for it."""
    for family, pattern in _PLACES if file.endswith((".md", ".mdc")) else ():
        if match := pattern.fullmatch(file):
            return InstructionKind(family, match["folder"])
    return None


def folders_to(folder: str) -> list[str]:
    """List the root, then each folder down to this one, or to the one that holds this file."""
    return ["", *(folder[: slash.end()] for slash in re.finditer("/", folder))]


def list_files(root: Path) -> tuple[list[str], bool]:
    """List every file that is not ignored, and CLAUDE.local.md, which is withheld by its name.

    Also whether git refuses the repository as unsafe. Then some of the files may be ignored ones.
    """
    top = git.root_of(root)
    options = ("-z", "-co", "--exclude-standard", "-x", "node_modules", "-x", f"!{LOCAL}")
    listed = git.run(root, "ls-files", *options) if top else None
    files = {os.fsdecode(file) for file in (listed or b"").split(b"\0") if file}
    # An outer repository may ignore the whole source, as it does one in a virtual environment.
    if listed is None or (not files and top != root):
        files = set(_walk(root, "", _ignores(root / ".git/info/exclude", ""), MAX_DEPTH))
    kept = sorted(f for f in files if not f.endswith("/") and "/node_modules/" not in f"/{f}")
    return kept, bool(top) and listed is None and git.is_unsafe(root)


def list_loose(root: Path, *, top_only: bool) -> list[str]:
    """List the files near the top of a folder that may be of any size, such as a desktop."""
    top = list(_walk(root, "", [], 0))
    if top_only or Path.home().is_relative_to(root):
        return sorted(top)
    return sorted({*top, *islice(_walk(root, "", [], _LOOSE_DEPTH), _LOOSE_FILES)})


def list_impostors(root: Path, files: Iterable[str], *, top_only: bool) -> list[str]:
    """Folders, pipes and the like with an instruction file's name, which git does not list."""
    held = {file[: file.rfind("/")] for file in files if ".md" in file and "/" in file}
    found = {one[:-1] for folder in held for one in folders_to(f"{folder}/") if place_of(one[:-1])}
    folders = [""]
    for folder in islice(folders, 1 if top_only else _SCANNED_FOLDERS):
        with suppress(OSError), os.scandir(root / folder) as entries:
            others = (entry for entry in entries if not (entry.is_symlink() or entry.is_file()))
            for entry in sorted(others, key=lambda entry: entry.name):
                if place_of(name := folder + entry.name):
                    found.add(name)
                elif entry.is_dir() and entry.name not in _NOT_SEARCHED:
                    folders.append(f"{name}/")
    return sorted(name for name in found if not is_in_nested_repository(root, name))


def is_in_nested_repository(root: Path, file: str) -> bool:
    return any(os.path.lexists(root / folder / ".git") for folder in folders_to(file)[1:])


_Ignores = list[tuple[str, GitIgnoreSpec]]


def _walk(root: Path, folder: str, ignores: _Ignores, depth: int) -> Iterator[str]:
    try:
        with os.scandir(root / folder) as found:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
    except OSError:
        return
    if folder and ".git" in entries:
        return
    if ".gitignore" in entries:
        ignores = _ignores(root / folder / ".gitignore", folder) + ignores
    for name, is_folder in entries.items():
        path = folder + name + "/" * is_folder
        if name in _NOT_SEARCHED or (name != LOCAL and _is_ignored(path, ignores)):
            continue
        if not is_folder:
            yield path
        elif depth:
            yield from _walk(root, path, ignores, depth - 1)


def _ignores(path: Path, folder: str) -> _Ignores:
    try:
        lines = read_text(path).split("\n")
    except UnreadableError:
        return []
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Tell whether pathspec can read a line. It raises where git passes over one."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    """Tell whether git ignores a path. The deepest .gitignore that speaks of it decides."""
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
