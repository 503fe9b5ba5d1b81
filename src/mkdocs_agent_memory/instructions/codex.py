"""Work out what Codex and the layered model load. `folders` are sorted, with all parents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mkdocs_agent_memory.instructions.layers import Step
from mkdocs_agent_memory.instructions.tree import File, FileTree
from mkdocs_agent_memory.sources.instruction_files import folders_to
from mkdocs_agent_memory.sources.places import codex_home

BUDGET = 32 * 1024
NAMES = ("AGENTS.md", "CLAUDE.md")
_CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")


def layered_files(
    tree: FileTree, folders: Sequence[str], names: Sequence[str] = NAMES, budget: int = BUDGET
) -> Iterator[Step]:
    return _within(budget, {folder: tree.files_in(folder, names) for folder in folders})


def layered_rules(tree: FileTree) -> Iterator[Step]:
    for name in tree.markdown_in(".rules/", depth=0):
        if (file := tree.read(name)) and (scope := tree.globs_of(file, "layered", "")):
            yield Step(file.layer("rule"), globs=scope)


def layered(tree: FileTree, folders: Sequence[str]) -> list[Step]:
    return [*layered_files(tree, folders), *layered_rules(tree)]


def codex(tree: FileTree, folders: Sequence[str], *, has_root: bool = True) -> list[Step]:
    """List what Codex loads. Outside git it knows no root, and reads only the starting folder."""
    own = [file for file in tree.files_in(codex_home(), _CODEX_NAMES) if file.text.strip()]
    steps = [Step(file.layer("user")) for file in own[:1]]
    found = {folder: tree.files_in(folder, _CODEX_NAMES) for folder in folders}
    first = {at: [one for one in files[:1] if one.text.strip()] for at, files in found.items()}
    steps += _within(BUDGET, first, only_here=not has_root)
    for folder, files in found.items():
        for file in files[len(first[folder]) :]:
            why = "It is empty." if file is files[0] else f"{_CODEX_NAMES[0]} takes its place."
            steps.append(Step(file.layer("instructions"), folder, skipped=why))
    return steps


def _within(
    budget: int, found: Mapping[str, list[File]], *, only_here: bool = False
) -> Iterator[Step]:
    """Spend the budget on each folder's files from the root down, and cut what does not fit."""
    left_below: dict[str, int] = {}
    for folder, files in found.items():
        left = left_below[folders_to(folder)[-2]] if folder and not only_here else budget
        for file in files:
            data = file.text.encode()
            layer = file.layer("instructions", data[:left].decode(errors="ignore"))
            if len(data) > left:
                line = layer.text.count("\n") + 1
                layer = replace(layer, status="cut" if layer.text else "dropped", cut_line=line)
            left = max(0, left - len(data))
            yield Step(layer, folder, only_here=only_here)
        left_below[folder] = left
