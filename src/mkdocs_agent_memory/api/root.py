"""Read a folder of `<slug>/memory/` folders."""

import os
from dataclasses import dataclass, fields
from pathlib import Path, PureWindowsPath
from typing import Self

from mkdocs_agent_memory.api.places import Agent, StrPath, auto_memory_root
from mkdocs_agent_memory.api.values import (
    ReadWarning,
    Results,
    StoredMemory,
    StoredProject,
    Summary,
)
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.dates import from_timestamp, parse_date, stated_date
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.notes import INDEX
from mkdocs_agent_memory.sources.walk import children, is_left_out, is_markdown, real, walk

_ENDINGS = (".md", ".MD", ".Md", ".mD")
_LEADS_OUT = "it is a link that leads out of the root's memory"


@dataclass(frozen=True, slots=True)
class MemoryRoot:
    """Each call reads the disk anew.

    A slug or stem that would lead out of the root, by its name or by a symlink, is a ValueError.
    """

    path: Path

    @classmethod
    def home(cls, agent: Agent = "claude") -> Self:
        """This user's own root."""
        return cls(auto_memory_root(agent))

    @classmethod
    def at(cls, path: StrPath) -> Self:
        return cls(Path(os.path.abspath(os.path.expanduser(path))))

    def projects(self) -> Results[StoredProject]:
        """The projects that have a memory folder, by slug."""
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
        """A project's memories, by file. An unknown project has none, and gives a warning."""
        return self._summaries(self._folder(slug))

    def get(self, slug: str, stem: str) -> StoredMemory | None:
        """None if there is no such memory. OSError if it is there but cannot be read."""
        folder = self._folder(slug)
        *_, name = (_plain(part, stem) for part in stem.split("/"))
        if is_left_out(stem):
            return None
        for ending in (*_ENDINGS, "") if is_markdown(name) else _ENDINGS:
            path = folder / (stem + ending)
            if os.path.lexists(path) and not _is_index(path):
                try:
                    return _memory(self._inside(path), folder)
                except UnreadableError as error:
                    raise OSError(f"{path}: {error}") from None
        return None

    def index(self, slug: str) -> str | None:
        """The whole of MEMORY.md, or None. OSError if it is there but cannot be read."""
        path = _index_of(self._folder(slug))
        try:
            return read_text(self._inside(path), allow_empty=True) if path else None
        except UnreadableError as error:
            raise OSError(f"{path}: {error}") from None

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
                memory = _memory(path, folder)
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

    def _inside(self, path: Path) -> Path:
        if not self._holds_note(path):
            raise ValueError(f"{path}: {_LEADS_OUT}")
        return path

    def _holds(self, path: Path) -> bool:
        return real(path).is_relative_to(real(self.path))

    def _holds_note(self, path: Path) -> bool:
        """The root also holds transcripts, which a link must not turn into memory."""
        return self._holds(path) and is_markdown(real(path).name)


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


def _memory(path: Path, folder: Path) -> StoredMemory:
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
