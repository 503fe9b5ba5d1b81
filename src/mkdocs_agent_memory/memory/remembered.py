"""Remember on this machine what earlier runs withheld, so that it stays so.

A private file may be deleted while links still name it, an excluded checkout may go and take its
names with it, and the line of a refused value may be reworded. docs/storage.md has the format.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.machine import STATE_VERSION, read_stored
from mkdocs_agent_memory.core.source import Gone, Library, SourceFolder, SourceProject
from mkdocs_agent_memory.memory.judging import JudgedFolder, Judgement
from mkdocs_agent_memory.memory.titles import all_names
from mkdocs_agent_memory.sources.projects import with_checkout
from mkdocs_agent_memory.sources.slugs import claude_slug
from mkdocs_agent_memory.sources.walk import real


@dataclass(slots=True)
class Remembered:
    projects: dict[str, list[str]] = field(default_factory=dict)
    """By memory folder, every name that its project has had."""
    files: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By memory folder and withheld file: the site that withheld it, then the file's names."""
    values: dict[str, str] = field(default_factory=dict)
    """By the key of a value that the audit keeps masked, a place that its answer lists."""
    checkouts: dict[str, str] = field(default_factory=dict)
    """By a worktree's memory folder, the slug of its checkout."""

    def applied_to(self, library: Library) -> Library:
        """Add the projects' earlier names, and the withheld files that are no longer there."""
        live = {str(real(f.path)): f for project in library.projects for f in project.folders}
        sources = [real(path) for path in library.looked]
        gone: list[Gone] = []
        for path, files in self.files.items():
            folder = live.get(path)
            if folder or any(Path(path).is_relative_to(source) for source in sources):
                present = {note.file for note in folder.notes} if folder else ()
                gone += (
                    Gone(folder.path if folder else Path(path), file, tuple(names[1:]))
                    for file, names in files.items()
                    if file not in present
                )
        projects = tuple(map(self._with_earlier_names, library.projects))
        return replace(library, projects=projects, gone=tuple(gone))

    def _with_earlier_names(self, project: SourceProject) -> SourceProject:
        known = {n for f in project.folders for n in self.projects.get(str(real(f.path)), ())}
        lost = {claude_slug(n).lower() for n in known - project.aliases - project.checkout_names}
        folders = tuple(map(self._with_checkout, project.folders))
        return replace(project, folders=folders, possible_names=project.possible_names | lost)

    def _with_checkout(self, folder: SourceFolder) -> SourceFolder:
        slug = self.checkouts.get(str(real(folder.path)))
        return with_checkout(folder, slug) if slug and not folder.info.checkout else folder

    def learn_checkouts(self, library: Library) -> None:
        for folder in (folder for project in library.projects for folder in project.folders):
            if folder.info.checkout and not folder.collected:
                self.checkouts[str(real(folder.path))] = folder.info.checkout.slug

    def learn(self, folder: JudgedFolder, site: str) -> None:
        """Note what a run withheld of a folder, and forget what the same site now publishes."""
        path, project = str(real(folder.source.path)), folder.project
        if folder.source.info.repository:
            names = project.aliases | project.checkout_names
            self.projects[path] = sorted(names.union(self.projects.get(path, ())))
        files = self.files.pop(path, {})
        withheld = all_names(folder.source, [file.note for file in folder.files if file.reason])
        for note in folder.source.notes:
            if note in withheld:
                files[note.file] = [site, *withheld[note]]
            elif files.get(note.file, [])[:1] == [site]:
                del files[note.file]
        if files:
            self.files[path] = files


def read_remembered() -> Remembered:
    """Read the stored state. Damage is an error, since starting afresh could publish a name."""
    required = {"projects", "files", "values", "checkouts"}
    fix = "Delete it, and check that no memory links to a deleted private one."
    return read_stored(_file(), Remembered, required, fix) or Remembered()


def remember(judgement: Judgement, refused: Mapping[str, str], site: Path) -> None:
    """Note what a run for this site or team folder withheld, and the values that stay masked."""
    library, state = judgement.library, real(storage.state_folder())
    if library.is_fallback or any(state.is_relative_to(real(path)) for path in library.looked):
        return
    own = [folder for folder in judgement.folders if not folder.source.collected]
    _save(library, refused, own, os.fspath(site))


def remember_audit(library: Library, refused: Mapping[str, str]) -> None:
    """Note the values that an audit keeps masked, and the worktrees that its answers cover."""
    _save(library, refused, folders=(), site="")


def _save(
    library: Library, refused: Mapping[str, str], folders: Sequence[JudgedFolder], site: str
) -> None:
    """Update the file, if that makes a difference and the state folder can be written."""

    def changed() -> Remembered | None:
        remembered = read_remembered()
        for folder in folders:
            remembered.learn(folder, site)
        remembered.values |= refused
        remembered.learn_checkouts(library)
        return remembered if remembered != read_remembered() else None

    with suppress(OSError):
        if changed():
            with storage.locked_folder(storage.private_state_folder()):
                if now := changed():  # another run may have come first
                    data = json.dumps({"version": STATE_VERSION, **asdict(now)}, indent=1).encode()
                    storage.write_whole(_file(), data, _file().with_suffix(".new"), durable=True)


def _file() -> Path:
    return storage.state_folder() / "withheld.json"
