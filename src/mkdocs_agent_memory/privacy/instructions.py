"""Whether a memory's link leads to an instruction file that is withheld."""

import os
import posixpath
from pathlib import Path

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.privacy.judging import Section
from mkdocs_agent_memory.sources.instruction_files import LOCAL, place_of
from mkdocs_agent_memory.sources.notes import read_instruction
from mkdocs_agent_memory.sources.walk import real


def is_hidden_instruction(section: Section, target: str, origin: str) -> bool:
    """The path counts from the memory and from the root of a repository that is a source."""
    if posixpath.basename(target).lower() == LOCAL.lower():
        return True
    if not target.endswith((".md", ".mdc")):
        return False
    infos = (shelf.folder.info for shelf in section.project.shelves)
    roots = {real(info.repository) for info in infos if info.repository and not info.inferred}
    beside = section.shelf.folder.path / posixpath.dirname(origin)
    return any(
        _is_withheld(section, root, real(start / target))
        for root in roots
        for start in (beside, root)
    )


def _is_withheld(section: Section, root: Path, path: Path) -> bool:
    name = path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
    if not place_of(name) or not os.path.isfile(path):
        return False
    try:
        return bool(section.rules.reason(read_instruction(root, name)))
    except UnreadableError:
        return True
