"""Work out what Claude Code loads. `folders` are sorted, and hold each one's parents."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.instructions import globs
from mkdocs_agent_memory.instructions.layers import Layer, Step
from mkdocs_agent_memory.instructions.tree import MAX_HOPS, File, FileTree
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.instruction_files import LOCAL
from mkdocs_agent_memory.sources.notes import cut_index, without_block_comments
from mkdocs_agent_memory.sources.places import claude_config
from mkdocs_agent_memory.sources.walk import real

_OWN_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", LOCAL)
_FALLBACK_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
_FRONTMATTER = re.compile(r"\ufeff?---[ \t\r]*+\n(?:[^\n]*+\n)*?---[ \t\r]*+(?:\n|\Z)")
_EXCLUDED = "The setting claudeMdExcludes leaves it out."


def steps(tree: FileTree, folders: Sequence[str]) -> list[Step]:
    excludes = list(_excludes(tree))

    def is_excluded(name: str) -> bool:
        paths = [tree.root / name, real(tree.root / name)] if excludes else []
        return any(
            globs.matches(one, (p.as_posix().lstrip("/") for p in paths)) for one in excludes
        )

    found: list[Step] = []
    for top in (*_users(tree), *_instructions(tree, folders), *_rules(tree, folders)):
        every = _with_imports(tree, top.layer, frozenset())
        excluded = frozenset(filter(is_excluded, every))
        kept = _with_imports(tree, top.layer, excluded) if excluded else every
        found += [
            replace(top, layer=layer, skipped="" if name in kept else _EXCLUDED)
            for name, layer in (every | kept).items()
        ]
    return found


def index_layer(body: Text, size: int) -> Layer:
    """Make the layer for MEMORY.md, cut where Claude Code stops reading."""
    text, load = cut_index(body)
    layer = Layer("MEMORY.md", "memory", size, len(text.encode()), text)
    return replace(layer, status="cut", cut_line=load.cut_line) if load.cut_line else layer


def _users(tree: FileTree) -> Iterator[Step]:
    for file in tree.files_in(claude_config(), ["CLAUDE.md"]):
        yield Step(file.layer("user"))
    for file, scope in _scoped(tree, claude_config() / "rules", ""):
        yield Step(file.layer("rule"), globs=scope)


def _instructions(tree: FileTree, folders: Sequence[str]) -> Iterator[Step]:
    config = real(claude_config())
    for path, folder in _places(tree, folders):
        for is_fallback, names in enumerate((_OWN_NAMES, _FALLBACK_NAMES)):
            for file in tree.files_in(path, names):
                # The home folder is above most projects, but its file is not theirs.
                if not is_fallback and real((tree.root / file.name).parent) == config:
                    continue
                layer = file.layer("instructions")
                yield Step(layer, folder, is_fallback=bool(is_fallback), on_touch=True)


def _rules(tree: FileTree, folders: Sequence[str]) -> Iterator[Step]:
    for path, folder in _places(tree, folders):
        if real(path / ".claude") == real(claude_config()):
            continue
        base = f"{tree.root.relative_to(path).as_posix()}/" if path in tree.root.parents else ""
        for file, scope in _scoped(tree, path / ".claude/rules", folder):
            yield Step(file.layer("rule"), folder, scope, base, on_touch=True)


def _places(tree: FileTree, folders: Sequence[str]) -> list[tuple[Path, str]]:
    """List the paths from the disk's root down, each with the project folder where it loads."""
    above = [(path, "") for path in reversed(tree.root.parents) if tree.is_shared(path)]
    return [*above, *((tree.root / folder, folder) for folder in folders)]


def _scoped(tree: FileTree, rules: Path, folder: str) -> Iterator[tuple[File, tuple[str, ...]]]:
    for file in filter(None, map(tree.read, tree.markdown_in(f"{tree.name(rules)}/"))):
        if (scope := tree.globs_of(file, "claude", folder)) is not None:
            yield file, scope


def _excludes(tree: FileTree) -> Iterator[str]:
    """Yield the globs of `claudeMdExcludes`, which add up across the settings files."""
    names = (".claude/settings.json", ".claude/settings.local.json")
    for path in (claude_config() / "settings.json", *(tree.root / name for name in names)):
        if not (os.path.isfile(path) and tree.is_shared(path)):
            continue
        tree.follow(path)
        try:
            settings = json.loads(read_text(path))
        except (UnreadableError, ValueError, RecursionError):
            tree.warnings[tree.name(path)] = "it is not JSON, so claudeMdExcludes is not read"
            continue
        found = settings.get("claudeMdExcludes") if isinstance(settings, dict) else None
        if isinstance(found, list):
            yield from (glob for glob in found if isinstance(glob, str))


def _with_imports(tree: FileTree, top: Layer, excluded: frozenset[str]) -> dict[str, Layer]:
    """Gather the file and what it imports by name, each followed by its own imports."""
    found: dict[str, Layer] = {}
    hops: dict[Path, int] = {}

    def visit(name: str, importer: str | None, hop: int) -> None:
        file, path = tree.read(name), real(tree.root / name)
        if not file or name in excluded or hops.get(path, hop + 1) <= hop:
            return
        if path not in hops:
            block = _FRONTMATTER.match(file.text) if top.kind == "rule" and not hop else None
            text = without_block_comments(Text.of(file.text[block.end() if block else 0 :]))
            layer = file.layer("import" if hop else top.kind, text.value)
            found[name] = replace(layer, imported_by=importer)
        hops[path] = hop  # a shorter way to a file may reach further below it
        for imported in tree.imports(file) if hop < MAX_HOPS else ():
            visit(imported, name, hop + 1)

    visit(top.file, None, 0)
    return found
