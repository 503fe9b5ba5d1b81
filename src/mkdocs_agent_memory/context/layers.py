"""The pieces of a context, and which of them load for a folder and some touched paths."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mkdocs_agent_memory.context.globs import matches

Kind = Literal["user", "instructions", "import", "rule", "memory"]
Status = Literal["loaded", "cut", "dropped"]


@dataclass(frozen=True, slots=True)
class Layer:
    """One file in an agent's context."""

    file: str
    """Relative to the root, or absolute outside it. For memory, the name alone."""
    kind: Kind
    size: int
    """Bytes on disk."""
    loaded: int
    """Bytes that reach the agent."""
    text: str = field(default="", repr=False)
    status: Status = "loaded"
    cut_line: int | None = None
    """The first line on disk that does not load whole."""
    imported_by: str | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """A layer, and when it loads.

    A budget is spent root first, so how much of a file fits never depends on the folders below it.
    That lets one list of steps serve every folder, and leaves the page only `select` to repeat.
    """

    layer: Layer
    folder: str = ""
    """It loads in this folder and below."""
    globs: tuple[str, ...] = ()
    """If any, a touched path must match one."""
    is_fallback: bool = False
    """It loads only if no other instruction file does."""


def select(steps: Iterable[Step], folder: str, touched: Sequence[str]) -> list[Layer]:
    """`site/assets/context.js` does the same."""
    near = [step for step in steps if folder.startswith(step.folder)]
    has_own = any(step.layer.kind == "instructions" and not step.is_fallback for step in near)
    chosen: dict[tuple[bool, str], Layer] = {}
    for step in near:
        is_on = not step.globs or any(matches(glob, touched) for glob in step.globs)
        if is_on and not (step.is_fallback and has_own):
            chosen.setdefault((step.layer.kind == "memory", step.layer.file), step.layer)
    return list(chosen.values())


@dataclass(frozen=True, slots=True)
class Context:
    """What an agent is given. `str()` of it is the text."""

    text: str
    layers: tuple[Layer, ...]
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        return self.text
