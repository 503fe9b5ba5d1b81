"""Look on disk at what a memory's links lead to, other than memory."""

import os
import posixpath
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.document import Link
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import Note, SourceFolder, SourceProject
from mkdocs_agent_memory.core.urls import segment
from mkdocs_agent_memory.core.view import Picture
from mkdocs_agent_memory.memory.drafts import Draft
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.images import read_picture
from mkdocs_agent_memory.privacy.withholding import Rules
from mkdocs_agent_memory.sources.instruction_files import place_of
from mkdocs_agent_memory.sources.notes import read_instruction
from mkdocs_agent_memory.sources.walk import is_image, is_left_out, real


class Image(NamedTuple):
    url: str
    """Relative to its folder's."""
    picture: Picture


class Attachment(NamedTuple):
    """An image, one that cannot be used, or an image or instruction file that is withheld."""

    image: Image | None = None
    problem: str | None = None
    is_withheld: bool = False


Attachments = tuple[tuple[tuple[Path, str], Attachment], ...]
"""By the linking file and the link's target. Pairs, so that they can be a cache's key."""


@dataclass(frozen=True)
class Finder:
    project: SourceProject
    folder: SourceFolder
    rules: Rules
    cleaner: Cleaner

    def attachments(
        self, note: Note, draft: Draft
    ) -> Iterator[tuple[tuple[Path, str], Attachment]]:
        for document in filter(None, (draft.summary, draft.document)):
            for link in document.links:
                if link.kind != "code" and (found := self._find(note.file, link)):
                    yield (note.path, link.target), found

    def _find(self, origin: str, link: Link) -> Attachment | None:
        if is_image(link.target):
            try:
                return self._image(origin, link.target)
            except UnreadableError as error:
                return Attachment(problem=str(error))
        path = link.target.replace("\\", "/")
        may_instruct = link.kind in ("markdown", "definition") and path.endswith((".md", ".mdc"))
        if may_instruct and self._is_withheld(origin, path):
            return Attachment(is_withheld=True)
        return None

    def _image(self, origin: str, target: str) -> Attachment | None:
        """Find and read an image, but only one that lies inside the memory's own folder."""
        top = real(self.folder.path)
        # As in Obsidian, the end of a path is enough, in any case.
        ending = _comparable(target)
        anywhere = (name for name in self.folder.images if _comparable(name).endswith(ending))
        beside = posixpath.join(posixpath.dirname(origin), target)
        for name in chain([beside, target], sorted(anywhere, key=len)):
            path = real(top / name)
            if not path.is_relative_to(top) or not os.path.exists(path) or not is_image(path.name):
                continue
            file = path.relative_to(top).as_posix()
            if is_left_out(file) or file.partition("/")[0] in self.folder.left_out:
                continue
            is_withheld = bool(self.rules.reason_by_name(file, untyped=False))
            if is_withheld and self.cleaner.published:
                return Attachment(is_withheld=True)
            image = Image(_url(self._masked(file)), Picture(path, read_picture(path)))
            return Attachment(image, is_withheld=is_withheld)
        return None

    def _masked(self, file: str) -> str:
        """Mask an image's path. Raise if another image's would then be the same."""
        masked = self.cleaner.file(file)
        if masked != file and self._masked_images[masked] > 1:
            raise UnreadableError("its path is also another image's once both are masked")
        return masked

    @cached_property
    def _masked_images(self) -> Counter[str]:
        return Counter(map(self.cleaner.file, self.folder.images))

    def _is_withheld(self, origin: str, target: str) -> bool:
        """Tell whether a path leads to a withheld instruction file.

        The path counts from the memory, and from the root of a repository that is a source.
        """
        infos = (folder.info for folder in self.project.folders)
        roots = {real(info.repository) for info in infos if info.repository and not info.inferred}
        return any(
            self._withholds(root, real(start / target))
            for root in roots
            for start in (self.folder.path / posixpath.dirname(origin), root)
        )

    def _withholds(self, root: Path, path: Path) -> bool:
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
        if not place_of(name) or not os.path.isfile(path):
            return False
        try:
            return bool(self.rules.reason(read_instruction(root, name)))
        except UnreadableError:
            return True


def _comparable(path: str) -> str:
    return "/" + unicodedata.normalize("NFC", path).casefold().lstrip("/")


def _url(file: str) -> str:
    name, _, ending = file.rpartition(".")
    name += "" if ending.islower() else f".{ending}"
    return f"{'/'.join(map(segment, name.split('/')))}.{ending.lower()}"
