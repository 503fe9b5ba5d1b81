"""From a project's folder to the folder of its memory."""

import os
import string
import struct
from pathlib import Path

from mkdocs_agent_memory.sources import git, homes
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, apr_slug, claude_slug
from mkdocs_agent_memory.sources.walk import children, real


def apr_memory(project: str) -> Path:
    return homes.apr_root() / apr_slug(project) / "memory"


def claude_memory(directory: str) -> Path:
    """For a session in `directory`, which is absolute."""
    if moved := homes.claude_moved_memory():
        return moved
    project = str(main_checkout(Path(directory))) if os.path.isdir(directory) else directory
    root, name = homes.claude_root(), claude_folder_name(project)
    if len(name) > MAX_SLUG and not os.path.isdir(root / name):
        # The hash depends on the runtime that Claude Code was built for.
        found = [at.name for at in children(root) if at.name.startswith(name[: MAX_SLUG + 1])]
        name = found[0] if len(found) == 1 else name
    return root / name / "memory"


def claude_folder_name(project: str) -> str:
    slug = claude_slug(project)
    return slug if len(slug) <= MAX_SLUG else f"{slug[:MAX_SLUG]}-{_hash(project)}"


def main_checkout(folder: Path) -> Path:
    """A repository's subfolders and worktrees share the memory of its main checkout."""
    top = git.root_of(real(folder)) or real(folder)
    if not os.path.isfile(top / ".git"):
        return top
    output = git.run(top, "rev-parse", "--git-common-dir") or b""
    common = real(top / os.fsdecode(output.rstrip(b"\n")))
    return common.parent if common.name == ".git" else top  # a submodule is its own project


def _hash(path: str) -> str:
    """Claude Code's under Node: Java's string hash, without its sign, in base 36."""
    number = 0
    for (unit,) in struct.iter_unpack("<H", path.encode("utf-16-le", "surrogatepass")):
        number = (31 * number + unit) % 2**32
    number = min(number, 2**32 - number)
    digits = ""
    while number:
        number, digit = divmod(number, 36)
        digits = (string.digits + string.ascii_lowercase)[digit] + digits
    return digits or "0"
