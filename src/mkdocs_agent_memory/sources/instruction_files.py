"""List a repository's files as git sees them, and tell which of them instruct an agent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pathspec import GitIgnoreSpec

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.files import read_text

LOCAL = "CLAUDE.local.md"
NAMES = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", LOCAL, "GEMINI.md", "QWEN.md")
AGENT_FOLDERS = (".claude", ".cursor", ".github", ".rules")
MAX_DEPTH = 32

Family = Literal["instructions", "layered", "claude", "cursor", "copilot"]
"""All but the first are kinds of path-scoped rule."""


class InstructionKind(NamedTuple):
    family: Family
    folder: str
    """What the file is about: empty for the root, else ending in `/`."""


_FOLDER = r"(?P<folder>(?:[^/]+/)*?)"
_PLACES: tuple[tuple[Family, re.Pattern[str]], ...] = (
    ("claude", re.compile(rf"{_FOLDER}\.claude/rules/.+\.md")),
    ("cursor", re.compile(rf"{_FOLDER}\.cursor/rules/.+\.mdc")),
    ("layered", re.compile(r"(?P<folder>)\.rules/[^/]+\.md")),
    ("copilot", re.compile(r"(?P<folder>)\.github/instructions/.+\.instructions\.md")),
    ("instructions", re.compile(r"(?P<folder>)\.github/copilot-instructions\.md")),
    (
        "instructions",
        re.compile(rf"{_FOLDER}(?:\.claude/CLAUDE\.md|{'|'.join(map(re.escape, NAMES))})"),
    ),
)


def place_of(file: str) -> InstructionKind | None:
    """None for a file that no agent looks for."""
    for family, pattern in _PLACES if file.endswith((".md", ".mdc")) else ():
        if match := pattern.fullmatch(file):
            return InstructionKind(family, match["folder"])
    return None


def folders_to(folder: str) -> list[str]:
    """The root, then each folder down to this one, or to the one that holds this file."""
    return ["", *(folder[: slash.end()] for slash in re.finditer("/", folder))]


def list_files(root: Path, *, is_given: bool) -> list[str]:
    """Every file that is not ignored, and CLAUDE.local.md, which is withheld by its name.

    A slug may lead to a home folder or a disk's root. So a folder that is neither a source nor
    in a repository is listed no further than its top.
    """
    top = git.root_of(root)
    if not is_given and top != root:
        return sorted(_walk(root, "", [], whole=False))
    options = ("-z", "-co", "--exclude-standard", "-x", "node_modules", "-x", f"!{LOCAL}")
    listed = git.run(root, "ls-files", *options) if top else None
    files = {os.fsdecode(file) for file in (listed or b"").split(b"\0") if file}
    # An outer repository may ignore the whole source, as it does one in a virtual environment.
    if listed is None or (not files and top != root):
        files = set(_walk(root, "", _ignores(root / ".git/info/exclude", ""), whole=True))
    return sorted(f for f in files if not f.endswith("/") and "/node_modules/" not in f"/{f}")


def is_in_nested_repository(root: Path, file: str) -> bool:
    return any(os.path.lexists(root / folder / ".git") for folder in folders_to(file)[1:])


_Ignores = list[tuple[str, GitIgnoreSpec]]


def _walk(root: Path, folder: str, ignores: _Ignores, *, whole: bool) -> Iterator[str]:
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
        if name in (".git", "node_modules") or (name != LOCAL and _is_ignored(path, ignores)):
            continue
        if not is_folder:
            yield path
        elif whole and path.count("/") <= MAX_DEPTH:
            yield from _walk(root, path, ignores, whole=True)


def _ignores(path: Path, folder: str) -> _Ignores:
    try:
        lines = read_text(path).split("\n")
    except UnreadableError:
        return []
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    """The deepest .gitignore that speaks of the path decides."""
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
