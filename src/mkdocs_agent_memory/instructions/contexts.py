"""Instructions after the privacy stage: what the site and the checks are given."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.instructions.globs import Scope
from mkdocs_agent_memory.instructions.layers import Step
from mkdocs_agent_memory.privacy.withholding import Rules
from mkdocs_agent_memory.sources.instruction_files import InstructionKind

LABELS = {"claude": "Claude Code", "codex": "Codex", "apr": "apr", "layered": "Layered"}


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    """A file with a page."""

    content: Memory
    """Rendered as a memory is, though it is not in the view."""
    place: InstructionKind | None
    """None for a file that is only imported."""
    scope: Scope
    size: int
    idle_globs: tuple[str, ...]
    """The globs that match no file."""
    imports: tuple[str, ...]
    links: Mapping[int, str]
    """The instruction file that each link of the body leads to, by the link's position."""
    aliases: tuple[str, ...] = ()
    """Its other names, which symlinks give it."""

    @property
    def file(self) -> str:
        return self.content.file

    @property
    def route(self) -> str:
        return f"projects/{self.content.key}"


class ShownStep(NamedTuple):
    step: Step
    """The step without its text."""
    route: str | None
    withheld: bool


@dataclass(frozen=True, slots=True, eq=False)
class ProjectContext:
    root: Path | None = field(repr=False)
    """The repository on disk: never for an output."""
    instructions: Mapping[str, Instruction]
    """By file, the general ones first."""
    plans: Mapping[str, tuple[ShownStep, ...]]
    """By agent."""
    changed: datetime | None
    """Worked out only for a project without memory, which has no other date."""
    is_git_root: bool = False
    is_in_git: bool = False
    top_only: bool = False
    """Whether the files below the root's own were left unread."""

    @property
    def has_repository(self) -> bool:
        return self.root is not None


@dataclass(frozen=True, slots=True, eq=False)
class Contexts:
    projects: Mapping[str, ProjectContext] = field(default_factory=dict)
    private: frozenset[Path] = field(default=frozenset(), repr=False)
    """The instruction files on disk that must not go out as they are: never for an output."""
    report: Report = field(default_factory=Report, repr=False)
    stamps: Mapping[Path, Hashable] = field(default_factory=dict, repr=False)
    """What was looked at, as it was before it was read. `serve` watches it."""
    names: tuple[tuple[Rules, str], ...] = field(default=(), repr=False)
    """Each file's name, with the rules that it was judged by."""

    def dates(self) -> dict[str, datetime]:
        """Return the date of each project that has instructions but no memory."""
        return {id_: one.changed for id_, one in self.projects.items() if one.changed}
