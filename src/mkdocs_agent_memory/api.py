"""The read-only Python API. It gives memory as it is on disk: nothing is withheld or masked."""

import ntpath
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Literal, Self, TypeVar

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import Value
from mkdocs_agent_memory.instructions.loading import load_auto_memory, load_instructions, load_rules
from mkdocs_agent_memory.sources import frontmatter, places
from mkdocs_agent_memory.sources.dates import from_timestamp, parse_date, stated_date
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.notes import INDEX
from mkdocs_agent_memory.sources.slugs import apr_slug
from mkdocs_agent_memory.sources.walk import children, is_left_out, is_markdown, real, walk

__all__ = [
    "MemoryRoot",
    "auto_memory_root",
    "load_auto_memory",
    "load_instructions",
    "load_rules",
    "project_memory_dir",
    "project_slug",
]

T = TypeVar("T")

Agent = Literal["claude", "apr"]
StrPath = str | os.PathLike[str]

_ENDINGS = (".md", ".MD", ".Md", ".mD")
_LEADS_OUT = "it is a link that leads out of the root's memory"


@dataclass(frozen=True, slots=True)
class ReadWarning:
    """A file that was left out, or read in spite of a fault."""

    path: Path
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Results(list[T]):
    """A list, with the warnings that came up while it was made."""

    def __init__(self, items: Iterable[T] = (), warnings: Iterable[ReadWarning] = ()) -> None:
        super().__init__(items)
        self.warnings = tuple(warnings)


@dataclass(frozen=True, slots=True)
class StoredProject:
    slug: str
    path: Path
    """Its memory folder."""
    memory_count: int
    """Without the index, and without files that cannot be read."""
    has_index: bool


@dataclass(frozen=True, slots=True)
class Summary:
    stem: str
    """The path in the memory folder, without `.md`."""
    path: Path
    name: str
    description: str | None
    type: str | None
    modified: datetime
    """In UTC: from the frontmatter, else the file's time."""


@dataclass(frozen=True, slots=True)
class StoredMemory(Summary):
    body: str
    extra: Mapping[str, Value]
    warnings: tuple[ReadWarning, ...]


@dataclass(frozen=True, slots=True)
class MemoryRoot:
    """A folder that holds `<slug>/memory/` for each project. Each call reads the disk anew.

    A slug or stem that would lead out of the root, by its name or by a symlink, is a ValueError.
    """

    path: Path

    @classmethod
    def home(cls, agent: Agent = "claude") -> Self:
        """Open this user's own root."""
        return cls(auto_memory_root(agent))

    @classmethod
    def at(cls, path: StrPath) -> Self:
        return cls(Path(os.path.abspath(os.path.expanduser(path))))

    def projects(self) -> Results[StoredProject]:
        """List the projects that have a memory folder, by slug."""
        if not (os.path.isdir(self.path) and os.access(self.path, os.R_OK | os.X_OK)):
            return Results([], [ReadWarning(self.path, "it is not a folder that can be read")])
        projects = []
        warnings: list[ReadWarning] = []
        for project in children(self.path):
            folder = project / "memory"
            if not os.path.lexists(folder) and os.access(project, os.X_OK):
                continue
            if not self._holds(folder):
                warnings.append(ReadWarning(folder, _LEADS_OUT))
                continue
            found = self._summaries(folder)
            projects.append(
                StoredProject(project.name, folder, len(found), bool(_index_of(folder)))
            )
            warnings += found.warnings
        return Results(projects, warnings)

    def list(self, slug: str) -> Results[Summary]:
        """List a project's memories, by file. An unknown project has none, and gives a warning."""
        return self._summaries(self._folder(slug))

    def get(self, slug: str, stem: str) -> StoredMemory | None:
        """Read a memory, or return None if there is none. Raise OSError if it cannot be read."""
        folder = self._folder(slug)
        *_, name = (_plain(part, stem) for part in stem.split("/"))
        if is_left_out(stem):
            return None
        for ending in (*_ENDINGS, "") if is_markdown(name) else _ENDINGS:
            path = folder / (stem + ending)
            if os.path.lexists(path) and not _is_index(path):
                return self._read(path, partial(_read_memory, folder=folder))
        return None

    def index(self, slug: str) -> str | None:
        """Read all of MEMORY.md, or return None if there is none. Raise OSError if unreadable."""
        path = _index_of(self._folder(slug))
        return self._read(path, partial(read_text, allow_empty=True)) if path else None

    def _summaries(self, folder: Path) -> Results[Summary]:
        listing = walk(folder)
        warnings = [ReadWarning(folder / left.file, left.reason) for left in listing.skipped]
        summaries = []
        for file, entry in listing.files:
            path = folder / file
            if _is_index(path):
                continue
            try:
                if entry.is_symlink() and not self._holds_note(path):
                    raise UnreadableError(_LEADS_OUT)
                memory = _read_memory(path, folder)
            except UnreadableError as error:
                warnings.append(ReadWarning(path, str(error)))
                continue
            summaries.append(Summary(*(getattr(memory, field.name) for field in fields(Summary))))
            warnings += memory.warnings
        return Results(summaries, warnings)

    def _folder(self, slug: str) -> Path:
        folder = self.path / _plain(slug, slug) / "memory"
        if not self._holds(folder):
            raise ValueError(f"{folder}: {_LEADS_OUT}")
        return folder

    def _read(self, path: Path, reader: Callable[[Path], T]) -> T:
        if not self._holds_note(path):
            raise ValueError(f"{path}: {_LEADS_OUT}")
        try:
            return reader(path)
        except UnreadableError as error:
            raise OSError(f"{path}: {error}") from None

    def _holds(self, path: Path) -> bool:
        return real(path).is_relative_to(real(self.path))

    def _holds_note(self, path: Path) -> bool:
        """Tell whether it is Markdown inside the root, so no link makes a transcript a memory."""
        return self._holds(path) and is_markdown(real(path).name)


def auto_memory_root(agent: Agent = "claude") -> Path:
    """Return the folder that holds `<slug>/memory/` for each project. It need not exist."""
    return places.apr_root() if _is_apr(agent) else places.claude_root()


def project_slug(path: StrPath, agent: Agent = "claude") -> str:
    """Return the folder name that the agent derives from a path. The disk is not looked at."""
    if _is_apr(agent):
        return apr_slug(_absolute(path, Path.home()))
    return places.claude_folder_name(_absolute(path, Path()))


def project_memory_dir(path: StrPath, agent: Agent = "claude") -> Path:
    """Return the memory folder that the agent uses when it works in `path`. It need not exist."""
    if _is_apr(agent):
        return places.apr_memory(_absolute(path, Path.home()))
    return places.claude_memory(_absolute(path, Path()))


def _is_apr(agent: str) -> bool:
    if agent not in ("claude", "apr"):
        raise ValueError(f"The agent must be 'claude' or 'apr', not {agent!r}.")
    return agent == "apr"


def _absolute(path: StrPath, base: Path) -> str:
    text = os.path.expanduser(path)
    if PureWindowsPath(text).is_absolute() and not text.startswith("/"):
        return ntpath.normpath(text)
    return os.path.abspath(base / text)


def _plain(part: str, whole: str) -> str:
    path = PureWindowsPath(part)
    climbs_on_windows = (path.anchor if os.name == "nt" else path.root) or ".." in part.split("\\")
    if part in ("", ".") or "/" in part or "\0" in part or climbs_on_windows:
        raise ValueError(f"{whole!r} is not a name inside the root.")
    return part


def _index_of(folder: Path) -> Path | None:
    names = (INDEX, INDEX.lower(), INDEX.capitalize(), INDEX.upper())
    return next((folder / name for name in names if os.path.lexists(folder / name)), None)


def _is_index(path: Path) -> bool:
    return path.name.lower() == INDEX.lower() and path == _index_of(path.parent)


def _read_memory(path: Path, folder: Path) -> StoredMemory:
    keys, body = frontmatter.split(read_text(path))
    stated = stated_date(keys)
    # A value that does not fit its field, such as a list under `description`, stays in `extra`.
    taken = {key for key in ("name", "description", "type") if keys.text(key)}
    taken |= {"modified"} if parse_date(keys.text("modified")) else set()
    kind = keys.text("type")
    try:
        modified = stated or from_timestamp(path.stat().st_mtime)
    except OSError as error:
        raise UnreadableError("it was deleted while being read") from error
    return StoredMemory(
        stem=path.relative_to(folder).as_posix()[: -len(".md")],
        path=path,
        name=keys.text("name") or path.name[: -len(".md")],
        description=keys.text("description"),
        type=kind and kind.lower(),
        modified=modified,
        body=body.value,
        extra={key: value for key, value in keys.data.items() if key.lower() not in taken},
        warnings=tuple(ReadWarning(path, f"line {line}: {what}") for line, what in keys.problems),
    )
