"""The pieces of a context, and which of them load for a folder and some touched paths."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mkdocs_agent_memory.instructions.globs import matches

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
    base: str = ""
    """The way to the root from where the globs start, if that is above it."""
    is_fallback: bool = False
    """It yields to any other instruction file of its folder, or on the way to the agent's."""
    on_touch: bool = False
    """It also loads for an agent further up, once a path in its folder is touched."""
    only_here: bool = False
    """It does not load below its folder."""
    skipped: str = ""
    """Why it never loads, as a sentence."""


@dataclass(frozen=True, slots=True)
class Context:
    """What an agent is given. `str()` of it is the text."""

    text: str
    layers: tuple[Layer, ...]
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        return self.text


def select(steps: Iterable[Step], folder: str, touched: Sequence[str]) -> list[Layer]:
    """Pick the layers that load for a folder and touched paths. `context.js` does the same."""
    reached = [step for step in steps if not step.skipped and _is_reached(step, folder, touched)]
    own = {s.folder for s in reached if s.layer.kind == "instructions" and not s.is_fallback}
    has_own = any(map(folder.startswith, own))
    chosen: dict[tuple[bool, str], Layer] = {}
    for step in reached:
        paths = [step.base + path for path in touched]
        is_on = not step.globs or any(matches(glob, paths) for glob in step.globs)
        if is_on and not (step.is_fallback and (has_own or step.folder in own)):
            chosen.setdefault((step.layer.kind == "memory", step.layer.file), step.layer)
    return list(chosen.values())


def _is_reached(step: Step, folder: str, touched: Sequence[str]) -> bool:
    if step.on_touch and step.folder != folder and step.folder.startswith(folder):
        return any(path.startswith(step.folder) for path in touched)
    return folder == step.folder if step.only_here else folder.startswith(step.folder)
