"""How each agent finds its instructions. `folders` are sorted, and hold each one's parents."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.context import globs
from mkdocs_agent_memory.context.imports import MAX_HOPS
from mkdocs_agent_memory.context.layers import Kind, Layer, Step
from mkdocs_agent_memory.context.rules import scope_of
from mkdocs_agent_memory.context.tree import File, Tree
from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.model.text import Text
from mkdocs_agent_memory.sources.homes import claude_config, codex_home
from mkdocs_agent_memory.sources.instruction_files import LOCAL, Family, InstructionKind, folders_to
from mkdocs_agent_memory.sources.load_limit import cut_index, without_block_comments

BUDGET = 32 * 1024
NAMES = ("AGENTS.md", "CLAUDE.md")

_CODEX_NAMES = ("AGENTS.override.md", "AGENTS.md")
_CLAUDE_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", LOCAL)
_FRONTMATTER = re.compile(r"\ufeff?---[ \t\r]*+\n(?:[^\n]*+\n)*?---[ \t\r]*+(?:\n|\Z)")


def layered_files(
    tree: Tree, folders: Sequence[str], names: Sequence[str] = NAMES, budget: int = BUDGET
) -> Iterator[Step]:
    return _within(budget, folders, lambda folder: _files(tree, folder, names))


def layered_rules(tree: Tree) -> Iterator[Step]:
    for name in tree.markdown_in(".rules/", depth=0):
        if (file := tree.read(name)) and (scope := _globs(tree, file, "layered", "")):
            yield Step(_layer(file, "rule", file.text), globs=scope)


def layered(tree: Tree, folders: Sequence[str]) -> list[Step]:
    return [*layered_files(tree, folders), *layered_rules(tree)]


def codex(tree: Tree, folders: Sequence[str]) -> list[Step]:
    def first(folder: str | Path) -> list[File]:
        file = next((f for f in _files(tree, folder, _CODEX_NAMES) if f.text.strip()), None)
        return [file] if file else []

    own = [Step(_layer(file, "user", file.text)) for file in first(codex_home())]
    return [*own, *_within(BUDGET, folders, first)]


def claude(tree: Tree, folders: Sequence[str]) -> list[Step]:
    steps: list[Step] = []
    for file in _files(tree, claude_config(), ["CLAUDE.md"]):
        steps += map(Step, _with_imports(tree, file, "user"))
    for folder in folders:
        for file in _files(tree, folder, _CLAUDE_NAMES):
            steps += [Step(layer, folder) for layer in _with_imports(tree, file, "instructions")]
        for file in _files(tree, folder, ["AGENTS.md"]):
            layers = _with_imports(tree, file, "instructions")
            steps += [Step(layer, folder, is_fallback=True) for layer in layers]
    for folder in folders:
        for file in filter(None, map(tree.read, tree.markdown_in(f"{folder}.claude/rules/"))):
            if (scope := _globs(tree, file, "claude", folder)) is not None:
                steps += [Step(layer, folder, scope) for layer in _with_imports(tree, file, "rule")]
    return steps


def index_layer(body: Text, size: int) -> Layer:
    """Claude Code's MEMORY.md."""
    text, load = cut_index(body)
    layer = Layer("MEMORY.md", "memory", size, len(text.encode()), text)
    return replace(layer, status="cut", cut_line=load.cut_line) if load.cut_line else layer


def _files(tree: Tree, folder: str | Path, names: Iterable[str]) -> Iterator[File]:
    return filter(None, (tree.read(tree.name(tree.root / folder / name)) for name in names))


def _layer(file: File, kind: Kind, text: str) -> Layer:
    return Layer(file.name, kind, file.size, len(text.encode()), text)


def _within(
    budget: int, folders: Sequence[str], files_in: Callable[[str], Iterable[File]]
) -> Iterator[Step]:
    left_below: dict[str, int] = {}
    for folder in folders:
        left = left_below[folders_to(folder)[-2]] if folder else budget
        for file in files_in(folder):
            data = file.text.encode()
            layer = _layer(file, "instructions", data[:left].decode(errors="ignore"))
            if len(data) > left:
                line = layer.text.count("\n") + 1
                layer = replace(layer, status="cut" if layer.text else "dropped", cut_line=line)
            left = max(0, left - len(data))
            yield Step(layer, folder)
        left_below[folder] = left


def _globs(tree: Tree, file: File, family: Family, folder: str) -> tuple[str, ...] | None:
    try:
        found = scope_of(file.name, InstructionKind(family, folder), file.text).globs
    except UnreadableError as error:
        tree.warnings[file.name] = str(error)
        return None
    if not all(map(globs.expressions, found)):
        tree.warnings[file.name] = "one of its globs is too long or complex, and matches nothing"
    return found


def _with_imports(tree: Tree, top: File, kind: Kind) -> list[Layer]:
    """The file, then what it imports, each followed by its own imports."""
    layers: dict[str, Layer] = {}
    hops: dict[str, int] = {}

    def visit(file: File, importer: str | None, hop: int) -> None:
        if hops.get(file.name, hop + 1) <= hop:
            return
        hops[file.name] = hop  # a shorter way to a file may reach further below it
        if file.name not in layers:
            block = _FRONTMATTER.match(file.text) if kind == "rule" and not hop else None
            text = without_block_comments(Text.of(file.text[block.end() if block else 0 :]))
            layer = _layer(file, "import" if hop else kind, text.value)
            layers[file.name] = replace(layer, imported_by=importer)
        for imported in tree.imports(file) if hop < MAX_HOPS else ():
            visit(imported, file.name, hop + 1)

    visit(top, None, 0)
    return list(layers.values())
