"""Work out what Codex and the layered model load. `folders` are sorted, with all parents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.instructions import globs
from mkdocs_agent_memory.instructions.globs import scope_of
from mkdocs_agent_memory.instructions.layers import Kind, Layer, Step
from mkdocs_agent_memory.instructions.tree import File, FileTree
from mkdocs_agent_memory.sources.instruction_files import Family, InstructionKind, folders_to
from mkdocs_agent_memory.sources.places import codex_home
from mkdocs_agent_memory.sources.walk import real

BUDGET = 32 * 1024
NAMES = ("AGENTS.md", "CLAUDE.md")

_CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")


def layered_files(
    tree: FileTree, folders: Sequence[str], names: Sequence[str] = NAMES, budget: int = BUDGET
) -> Iterator[Step]:
    return _within(budget, folders, lambda folder: files_in(tree, folder, names))


def layered_rules(tree: FileTree) -> Iterator[Step]:
    for name in tree.markdown_in(".rules/", depth=0):
        if (file := tree.read(name)) and (scope := globs_of(tree, file, "layered", "")):
            yield Step(layer_of(file, "rule"), globs=scope)


def layered(tree: FileTree, folders: Sequence[str]) -> list[Step]:
    return [*layered_files(tree, folders), *layered_rules(tree)]


def codex(tree: FileTree, folders: Sequence[str], *, has_root: bool = True) -> list[Step]:
    """Outside git, Codex knows no root, and reads only the folder that it starts in."""
    own = [file for file in files_in(tree, codex_home(), _CODEX_NAMES) if file.text.strip()]
    steps = [Step(layer_of(file, "user")) for file in own[:1]]
    found = {folder: files_in(tree, folder, _CODEX_NAMES) for folder in folders}

    def first(folder: str) -> list[File]:
        return [file for file in found[folder][:1] if file.text.strip()]

    steps += _within(BUDGET, folders, first, only_here=not has_root)
    for folder, files in found.items():
        for file in files[len(first(folder)) :]:
            why = "It is empty." if file is files[0] else f"{_CODEX_NAMES[0]} takes its place."
            steps.append(Step(layer_of(file, "instructions"), folder, skipped=why))
    return steps


def files_in(tree: FileTree, folder: str | Path, names: Iterable[str]) -> list[File]:
    """The files of these names that exist. A symlink to another of them counts once."""
    files: dict[Path, File] = {}
    for file in filter(None, (tree.read(tree.name(tree.root / folder / name)) for name in names)):
        files.setdefault(real(tree.root / file.name), file)
    return list(files.values())


def layer_of(file: File, kind: Kind, text: str | None = None) -> Layer:
    """`text` is what reaches the agent, if that is not all."""
    text = file.text if text is None else text
    return Layer(file.name, kind, file.size, len(text.encode()), text)


def globs_of(tree: FileTree, file: File, family: Family, folder: str) -> tuple[str, ...] | None:
    """None for a rule whose frontmatter cannot be read."""
    try:
        found = scope_of(file.name, InstructionKind(family, folder), file.text).globs
    except UnreadableError as error:
        tree.warnings[file.name] = str(error)
        return None
    if not all(map(globs.expressions, found)):
        tree.warnings[file.name] = "one of its globs is too long or complex, and matches nothing"
    return found


def _within(
    budget: int,
    folders: Sequence[str],
    files_of: Callable[[str], Iterable[File]],
    *,
    only_here: bool = False,
) -> Iterator[Step]:
    left_below: dict[str, int] = {}
    for folder in folders:
        left = left_below[folders_to(folder)[-2]] if folder and not only_here else budget
        for file in files_of(folder):
            data = file.text.encode()
            layer = layer_of(file, "instructions", data[:left].decode(errors="ignore"))
            if len(data) > left:
                line = layer.text.count("\n") + 1
                layer = replace(layer, status="cut" if layer.text else "dropped", cut_line=line)
            left = max(0, left - len(data))
            yield Step(layer, folder, only_here=only_here)
        left_below[folder] = left
