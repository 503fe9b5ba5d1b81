"""Load what an agent on this machine would, as it is on disk. Nothing here masks or withholds."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError, UserError
from mkdocs_agent_memory.instructions import claude, codex
from mkdocs_agent_memory.instructions.layers import Context, Layer, Step, select
from mkdocs_agent_memory.instructions.tree import FileTree
from mkdocs_agent_memory.sources import frontmatter, git
from mkdocs_agent_memory.sources.files import read_bytes, read_text
from mkdocs_agent_memory.sources.instruction_files import folders_to
from mkdocs_agent_memory.sources.places import apr_memory, claude_memory, main_checkout
from mkdocs_agent_memory.sources.walk import real

AGENTS = ("claude", "codex", "apr", "layered")
_MODELS: Mapping[str, Callable[[FileTree, Sequence[str]], list[Step]]] = {
    "claude": claude.steps,
    "codex": codex.codex,
    "layered": codex.layered,
}

StrPath = str | os.PathLike[str]


class ContextError(UserError, ValueError):
    """A folder or path that has no place in the project."""


def load_auto_memory(directory: StrPath) -> Context | None:
    """Return the `## Auto-memory` section that apr loads in a folder, or None if it has none.

    If files are there but none can be read, the text is empty and the warnings say why.
    """
    path = _absolute(directory)
    context = _apr(path, git.root_of(real(path)) or real(path))
    return context if context.layers or context.warnings else None


def load_instructions(
    directory: StrPath,
    root: StrPath | None = None,
    *,
    names: Sequence[str] = codex.NAMES,
    budget: int = codex.BUDGET,
) -> Context:
    """Load the files called `names` from the root down to `directory`, within `budget` bytes.

    The root defaults to the git root, else `directory`. A folder outside it is a ValueError.
    """
    if budget < 0:
        raise ContextError(f"The budget is {budget}, but cannot be below 0.")
    tree, folder = _locate(directory, root)
    names = [names] if isinstance(names, str) else names
    steps = codex.layered_files(tree, folders_to(folder), names, budget)
    return _context(select(steps, folder, ()), tree.warnings)


def load_rules(root: StrPath, touched: Iterable[StrPath]) -> Context:
    """Load each `.rules/<scope>.md` whose scope is a whole folder name in a touched path."""
    tree, _ = _locate(root, root)
    paths = _touched(tree.root, [touched] if isinstance(touched, str) else touched)
    return _context(select(codex.layered_rules(tree), "", paths), tree.warnings)


def load_context(
    agent: str, directory: StrPath, root: StrPath | None = None, touched: Iterable[StrPath] = ()
) -> Context:
    tree, folder = _locate(directory, root)
    paths = _touched(tree.root, touched)
    if agent == "apr":
        return _apr(_absolute(directory), tree.root)
    below = [path for path in paths if agent == "claude" and path.startswith(folder)]
    folders = sorted({one for path in (folder, *below) for one in folders_to(path)})
    layers = select(_MODELS[agent](tree, folders), folder, paths)
    if agent == "claude":
        layers += _claude_index(tree.root, tree.warnings)
    return _context(layers, tree.warnings, headed=agent != "codex")


def _claude_index(root: Path, warnings: dict[str, str]) -> list[Layer]:
    path = claude_memory(str(root)) / "MEMORY.md"
    if not os.path.lexists(path):
        return []
    try:
        body = frontmatter.split(read_text(path, allow_empty=True))[1]
        return [claude.index_layer(body, path.stat().st_size)]
    except (UnreadableError, OSError) as error:
        warnings[str(path)] = str(error)
        return []


def _apr_files(directory: Path, root: Path, warnings: dict[str, str]) -> list[Layer]:
    """Read the memory files that apr has for the folder itself, or else for its project."""
    owners = (directory, real(directory), root, main_checkout(root))
    folders = (apr_memory(str(owner)) for owner in owners)
    folder = next(filter(os.path.isdir, folders), None)
    try:
        paths = [path for path in folder.iterdir() if path.name.endswith(".md")] if folder else []
    except OSError as error:
        warnings[str(folder)] = f"it cannot be listed: {error.strerror}"
        return []
    layers = []
    for path in sorted(paths, key=os.fsencode):
        try:
            data = read_bytes(path)
            layers.append(Layer(path.name, "memory", len(data), len(data), data.decode()))
        except UnreadableError as error:
            warnings[str(path)] = str(error)
        except UnicodeDecodeError:
            warnings[str(path)] = "it is not UTF-8"
    return layers


def _apr(directory: Path, root: Path) -> Context:
    warnings: dict[str, str] = {}
    layers = _apr_files(directory, root, warnings)
    parts = [f"### {one.file}\n\n" + one.text.removesuffix("\n") + "\n" for one in layers]
    text = "\n".join(["## Auto-memory\n", *parts]) if parts else ""
    return Context(text, tuple(layers), _lines(warnings))


def _context(layers: list[Layer], warnings: Mapping[str, str], *, headed: bool = True) -> Context:
    text = "\n\n".join(
        f"# from {layer.file}\n{layer.text}" if headed else layer.text
        for layer in layers
        if layer.status != "dropped"
    )
    lost = [
        f"{layer.file}: only {layer.loaded:,} of its {layer.size:,} bytes load; "
        f"it is cut off at line {layer.cut_line}"
        if layer.status == "cut"
        else f"{layer.file}: it does not load, because the budget is spent"
        for layer in layers
        if layer.status != "loaded"
    ]
    return Context(text, tuple(layers), (*_lines(warnings), *lost))


def _lines(warnings: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{file}: {reason}" for file, reason in warnings.items())


def _absolute(path: StrPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _locate(directory: StrPath, root: StrPath | None) -> tuple[FileTree, str]:
    here = real(_absolute(directory))
    top = (git.root_of(here) or here) if root is None else real(_absolute(root))
    for path in (here, top):
        if not os.path.isdir(path):
            raise ContextError(f"{path} is not a folder.")
    if not here.is_relative_to(top):
        raise ContextError(
            f"The folder {here} is outside the project root {top}. Name a root that holds it."
        )
    return FileTree(top), "".join(f"{part}/" for part in here.relative_to(top).parts)


def _touched(root: Path, touched: Iterable[StrPath]) -> list[str]:
    """Make the paths relative to the root. A path need not exist, and a folder's ends in `/`."""
    paths = []
    for one in touched:
        written = os.fspath(one).replace("\\", "/")
        path = Path(os.path.normpath(root / written))
        path = path if path.is_relative_to(root) else real(path)
        if not path.is_relative_to(root):
            raise ContextError(f"The touched path {written} is outside the project root {root}.")
        if path != root:
            paths.append(path.relative_to(root).as_posix() + "/" * written.endswith("/"))
    return paths
