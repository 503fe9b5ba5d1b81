"""Decide which of a repository's files a site may show, and why the others are withheld."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.report import Occurrence
from mkdocs_agent_memory.core.source import Frontmatter, Note
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.instructions.tree import MAX_HOPS, File, FileTree
from mkdocs_agent_memory.memory.judging import JudgedFolder, Redactor
from mkdocs_agent_memory.privacy.passages import comments, private_passages
from mkdocs_agent_memory.privacy.withholding import Rules
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.dates import from_timestamp
from mkdocs_agent_memory.sources.instruction_files import (
    folders_to,
    is_in_nested_repository,
    list_files,
    list_loose,
)
from mkdocs_agent_memory.sources.notes import read_instruction
from mkdocs_agent_memory.sources.places import agent_homes
from mkdocs_agent_memory.sources.walk import real

OUTSIDE = "being outside the repository"
UNREADABLE = "being unreadable"
_UNSAFE = "being in a repository that git refuses as unsafe (see safe.directory)"
_TOO_DEEP = "being below the top of a folder that is neither a source nor a repository"


class Checkout(FileTree):
    """A repository as a site sees it. For a published site, a withheld file does not exist."""

    def __init__(
        self,
        owner: JudgedFolder,
        redactor: Redactor,
        root: Path,
        memories: Mapping[Path, str | None],
        cache: Cache,
    ) -> None:
        """Open the repository that `owner` leads to. `memories` says why each one is withheld."""
        super().__init__(real(root), cache)
        self.redactor, self.memories = redactor, memories
        self.published = redactor.cleaner.published
        self.is_given = not owner.source.info.inferred
        self.git_root = git.root_of(self.root)
        # A slug may lead to a home folder, or to one that holds other projects.
        self.top_only = not self.is_given and self.git_root != self.root
        if self.top_only:
            self.files, self._is_unsafe = list_loose(self.root, top_only=self.published), False
        else:
            self.files, self._is_unsafe = list_files(self.root)
        self.reasons: dict[str, str | None] = {}
        self.asked: set[str] = set()
        """The files that an agent loads, as against those that a link only names."""
        self.notes: dict[str, Note] = {}
        self.occurrences: dict[str, tuple[Occurrence, ...]] = {}
        """For the audit, by the key of each file that has a page."""
        # Those of the project, so that an instruction file takes no privacy from the folder.
        self.rules = cache.call(
            Rules,
            redactor.cleaner.policy,
            owner.project.aliases | owner.project.checkout_names,
            "",
            False,
            project_reason=owner.rules.project_reason,
        )
        self._listed = frozenset(self.files)
        self._homes = [real(home) for home in agent_homes()]
        self._memory_folders = [real(one.path) for one in owner.project.folders]

    def admits(self, name: str) -> bool:
        self.asked.add(name)
        return not (self.reason(name) and self.published)

    def enters(self, folder: str) -> bool:
        is_inside = real(self.root / folder).is_relative_to(self.root)
        if self.published and not is_inside:
            self.reasons[folder] = OUTSIDE
        return is_inside or not self.published

    def is_shared(self, path: Path) -> bool:
        names = {self.name(path), self.name(real(path))}
        is_local = path.name.endswith(".local.json")
        return not self.published or (names <= self._listed and not is_local)

    def importing(self, file: File) -> str:
        return _public_text(file) if self.published else file.text

    def withhold_stranded(self, tops: Iterable[str], imported: Iterable[str]) -> None:
        """Mark, for the local view, the files that only withheld text imports."""
        reached: set[str] = set()
        names = set(tops)
        for _ in range(MAX_HOPS + 1):
            files = [file for name in names if (file := self._files.get(name))]
            files = [file for file in files if not self.reason(file.name)]
            reached.update(file.name for file in files)
            names = {
                name for f in files for name in self.targets(f.name, _public_text(f))
            } - reached
        for name in imported:
            if not (
                name in reached or self.reason(name) or real(self.root / name) in self.memories
            ):
                self.reasons[name] = "being imported only by withheld text"

    def reason(self, name: str) -> str | None:
        """Return why a build withholds a file that exists, or None if it does not."""
        if name not in self.reasons:
            self.reasons[name] = self._judge(name)
        return self.reasons[name]

    def _judge(self, name: str) -> str | None:
        path = real(self.root / name)
        if Path(name).is_absolute() or not path.is_relative_to(self.root):
            return OUTSIDE
        if any(path.is_relative_to(home) for home in self._homes):
            return "being a user-level file"
        target = self.name(path)
        if is_prose(name) and not is_prose(target):
            return "being a link to a file that is not Markdown"
        try:
            note = self._note(name, path)
        except UnreadableError as error:
            self.warnings[name] = str(error)
            return UNREADABLE
        if reason := self._unlisted(name, target):
            return reason
        if path in self.memories:
            return self.memories[path]
        if any(path.is_relative_to(folder) for folder in self._memory_folders):
            return "being in a memory folder"
        return self.rules.reason(note) or self.rules.reason(replace(note, file=target))

    def _unlisted(self, name: str, target: str) -> str | None:
        """Return why a file is not known to be one that the repository shares."""
        if self._is_unsafe:
            return _UNSAFE
        if self.top_only and "/" in name + target:
            return _TOO_DEEP
        # Git lists a linked folder as a file, and nothing below it.
        is_listed = any(one.rstrip("/") in self._listed for one in (name, *folders_to(name)))
        if not is_listed or target not in self._listed:
            return "being ignored by git"
        if is_in_nested_repository(self.root, target):
            return "being in a nested repository"
        return None

    def _note(self, name: str, path: Path) -> Note:
        """Read a file as a note. Only Markdown is ever shown, so any other gets no text."""
        if not is_prose(name):
            return Note(name, path, Frontmatter(), Text.of(""), from_timestamp(0), "file")
        self.follow(self.root / name)
        note = read_instruction(self.root, name, self.cache)
        if path not in self.memories:
            self.notes[name] = note
        return note


def is_prose(name: str) -> bool:
    return name.lower().endswith((".md", ".mdc", ".markdown"))


def _public_text(file: File) -> str:
    text = Text.of(file.text)
    text = text.edit(private_passages(text.value))
    return text.edit(comments(text.value)).value
