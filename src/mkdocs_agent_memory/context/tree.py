"""The files that the models read."""

import os
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.context.imports import find_imports
from mkdocs_agent_memory.model.cache import NO_CACHE, Cache
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.model.text import Text
from mkdocs_agent_memory.sources.files import read_bytes
from mkdocs_agent_memory.sources.load_limit import without_block_comments
from mkdocs_agent_memory.sources.stamps import stamp
from mkdocs_agent_memory.sources.walk import MAX_DEPTH, real


class File(NamedTuple):
    name: str
    """Relative to the root, or absolute outside it."""
    text: str
    """As on disk, with its own line ends."""
    size: int


class FileTree:
    """The disk as an agent in a repository sees it. Each file is read once."""

    def __init__(self, root: Path, cache: Cache = NO_CACHE) -> None:
        self.root, self.cache = root, cache
        self.warnings: dict[str, str] = {}
        """What is wrong, by file."""
        self.stamps: dict[Path, Hashable] = {}
        self._files: dict[str, File | None] = {}
        self.imported: dict[str, list[File]] = {}
        """By the importing file, as far as imports were followed."""

    def name(self, path: Path) -> str:
        path = Path(os.path.normpath(path))
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def read(self, name: str) -> File | None:
        if name not in self._files:
            self._files[name] = None
            path = self.root / name
            if os.path.lexists(path) and self.admits(name):
                self.follow(path)
                self._files[name] = self._read(name)
        return self._files[name]

    def admits(self, name: str) -> bool:
        return True

    def is_shared(self, path: Path) -> bool:
        """Whether a settings file or a folder counts. A published site takes few of them."""
        return True

    def follow(self, path: Path) -> None:
        for one in (path, real(path)):
            if one not in self.stamps:
                self.stamps[one] = stamp(one)

    def markdown_in(self, folder: str, *, depth: int = MAX_DEPTH) -> list[str]:
        return sorted(self._below(folder, depth, set()), key=os.fsencode)

    def imports(self, file: File) -> list[File]:
        if file.name not in self.imported:
            names = self.targets(file.name, self.importing(file))
            files = (self._import(name, file.name) for name in names)
            self.imported[file.name] = [one for one in files if one]
        return self.imported[file.name]

    def importing(self, file: File) -> str:
        """The text whose imports count."""
        return file.text

    def targets(self, importer: str, text: str) -> list[str]:
        found = self.cache.call(find_imports, without_block_comments(Text.of(text)).value)
        return list(dict.fromkeys(self.target(importer, one.path) for one in found))

    def target(self, importer: str, written: str) -> str:
        path = Path.home() / written[2:] if written.startswith("~/") else Path(written)
        return self.name((self.root / importer).parent / path)

    def _import(self, name: str, importer: str) -> File | None:
        path = self.root / name
        if name.endswith(".md") and not os.path.lexists(path) and "\0" not in name:
            self.warnings[name] = f"{importer} imports it, but it does not exist"
            self.stamps[path] = None
        return None if os.path.isdir(path) else self.read(name)

    def _read(self, name: str) -> File | None:
        try:
            data = read_bytes(self.root / name)
        except UnreadableError as error:
            self.warnings[name] = str(error)
            return None
        try:
            return File(name, data.decode(), len(data))
        except UnicodeDecodeError:
            self.warnings.setdefault(name, "it is not UTF-8, so some characters are replaced")
            return File(name, data.decode(errors="replace"), len(data))

    def _below(self, folder: str, depth: int, seen: set[Path]) -> Iterator[str]:
        path = self.root / folder
        if not os.path.isdir(path) or real(path) in seen or not self.enters(folder):
            return
        seen.add(real(path))
        self.follow(path)
        try:
            names = sorted(entry.name for entry in path.iterdir())
        except OSError as error:
            self.warnings[folder] = f"it cannot be listed: {error.strerror}"
            return
        for name in names:
            if not os.path.isdir(path / name):
                yield from [folder + name] if name.endswith(".md") else []
            elif depth:
                yield from self._below(f"{folder}{name}/", depth - 1, seen)

    def enters(self, folder: str) -> bool:
        return True
