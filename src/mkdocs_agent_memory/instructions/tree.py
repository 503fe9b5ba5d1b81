"""Read the files that an agent would, and find the `@path` imports in them."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.instructions import globs
from mkdocs_agent_memory.instructions.layers import Kind, Layer
from mkdocs_agent_memory.sources.files import read_bytes
from mkdocs_agent_memory.sources.instruction_files import Family, InstructionKind
from mkdocs_agent_memory.sources.notes import without_block_comments
from mkdocs_agent_memory.sources.stamps import stamp
from mkdocs_agent_memory.sources.walk import MAX_DEPTH, real

MAX_HOPS = 4
_IMPORT = re.compile(r"(?<![^\s(\[*_\"'>|,;:])@((?:\\ |[^\s`<>|,;\]])+)")
_TICKS = re.compile(r"`+")
_CLOSING_SIGNS = ".:!?)*_\"'"


class _Import(NamedTuple):
    path: str
    start: int
    end: int


class File(NamedTuple):
    name: str
    """Relative to the root, or absolute outside it."""
    text: str
    """As on disk, with its own line ends."""
    size: int

    def layer(self, kind: Kind, text: str | None = None) -> Layer:
        """Make the file's layer. Give `text` if less than the whole file reaches the agent."""
        text = self.text if text is None else text
        return Layer(self.name, kind, self.size, len(text.encode()), text)


def find_imports(text: str) -> tuple[_Import, ...]:
    """Find the possible imports. A word such as `@ann` is one only if such a file exists."""
    found = []
    for start, end in _outside_code(text) if "@" in text else ():
        for match in _IMPORT.finditer(text, start, end):
            if path := match[1].partition("#")[0].rstrip(_CLOSING_SIGNS):
                found.append(
                    _Import(path.replace("\\ ", " "), match.start(), match.start(1) + len(path))
                )
    return tuple(found)


class FileTree:
    """The disk as an agent in a repository sees it. Each file is read once."""

    def __init__(self, root: Path, cache: Cache = NO_CACHE) -> None:
        self.root, self.cache = root, cache
        self.warnings: dict[str, str] = {}
        """What is wrong, by file."""
        self.stamps: dict[Path, Hashable] = {}
        self._files: dict[str, File | None] = {}
        self.imported: dict[str, list[str]] = {}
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

    def files_in(self, folder: str | Path, names: Iterable[str]) -> list[File]:
        """Read the files of these names that exist. A symlink to another of them counts once."""
        files: dict[Path, File] = {}
        for name in names:
            if file := self.read(self.name(self.root / folder / name)):
                files.setdefault(real(self.root / file.name), file)
        return list(files.values())

    def scope(self, file: File, place: InstructionKind) -> globs.Scope | None:
        """Read when a file applies, or warn and return None if its frontmatter is unreadable."""
        try:
            return globs.scope_of(file.name, place, file.text)
        except UnreadableError as error:
            self.warnings[file.name] = str(error)
            return None

    def globs_of(self, file: File, family: Family, folder: str) -> tuple[str, ...] | None:
        """Return the globs of a rule's `scope`, and warn if one of them is over a limit."""
        scope = self.scope(file, InstructionKind(family, folder))
        if scope and not all(map(globs.expressions, scope.globs)):
            warning = "one of its globs is too long or complex, and matches nothing"
            self.warnings[file.name] = warning
        return scope.globs if scope else None

    def admits(self, name: str) -> bool:
        return True

    def enters(self, folder: str) -> bool:
        return True

    def is_shared(self, path: Path) -> bool:
        """Tell whether a settings file or a folder counts. A published site takes few of them."""
        return True

    def follow(self, path: Path) -> None:
        for one in (path, real(path)):
            if one not in self.stamps:
                self.stamps[one] = stamp(one)

    def markdown_in(self, folder: str, *, depth: int = MAX_DEPTH) -> list[str]:
        return sorted(self._below(folder, depth, set()), key=os.fsencode)

    def imports(self, file: File) -> list[str]:
        """Name the files that it imports and that can be read."""
        if file.name not in self.imported:
            names = self.targets(file.name, self.importing(file))
            self.imported[file.name] = [name for name in names if self._import(name, file.name)]
        return self.imported[file.name]

    def importing(self, file: File) -> str:
        """Return the part of a file's text whose imports count."""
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


def _outside_code(text: str) -> Iterator[tuple[int, int]]:
    # Here, so that importing the API does not load the Markdown parser.
    from mkdocs_agent_memory.markdown.parser import block_tokens

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens = block_tokens(text)
    blocks = {(t.map[0], t.map[1]) for t in tokens if t.type in ("inline", "tr_open") and t.map}
    for first, last in sorted(blocks):
        yield from _outside_spans(text, starts[first], min(starts[last], len(text)))


def _outside_spans(text: str, position: int, end: int) -> Iterator[tuple[int, int]]:
    runs = list(_TICKS.finditer(text, position, end))
    later: dict[str, deque[re.Match[str]]] = defaultdict(deque)
    for run in runs:
        later[run[0]].append(run)
    for run in runs:
        same = later[run[0]]
        same.popleft()
        if same and run.start() >= position:
            yield position, run.start()
            position = same[0].end()
    yield position, end
