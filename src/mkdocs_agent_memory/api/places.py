"""Where an agent keeps the memory of a project."""

import ntpath
import os
import string
import struct
from pathlib import Path, PureWindowsPath
from typing import Literal

from mkdocs_agent_memory.sources import git, homes
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, apr_slug, claude_slug
from mkdocs_agent_memory.sources.walk import children, real

Agent = Literal["claude", "apr"]
StrPath = str | os.PathLike[str]


def auto_memory_root(agent: Agent = "claude") -> Path:
    """The folder that holds `<slug>/memory/` for each project. It need not exist."""
    return homes.apr_root() if _is_apr(agent) else homes.claude_root()


def project_slug(path: StrPath, agent: Agent = "claude") -> str:
    """The folder name that the agent derives from a path. The disk is not looked at."""
    if _is_apr(agent):
        return apr_slug(_absolute(path, Path.home()))
    whole = _absolute(path, Path())
    slug = claude_slug(whole)
    return slug if len(slug) <= MAX_SLUG else f"{slug[:MAX_SLUG]}-{_hash(whole)}"


def project_memory_dir(path: StrPath, agent: Agent = "claude") -> Path:
    """The memory folder that the agent uses when it works in `path`. It need not exist."""
    root = auto_memory_root(agent)
    if _is_apr(agent):
        return root / project_slug(path, agent) / "memory"
    if moved := homes.claude_moved_memory():
        return moved
    slug = project_slug(_main_checkout(_absolute(path, Path())))
    if len(slug) > MAX_SLUG and not os.path.isdir(root / slug):
        # The hash depends on the runtime that Claude Code was built for.
        found = [at.name for at in children(root) if at.name.startswith(slug[: MAX_SLUG + 1])]
        slug = found[0] if len(found) == 1 else slug
    return root / slug / "memory"


def _is_apr(agent: str) -> bool:
    if agent not in ("claude", "apr"):
        raise ValueError(f"The agent must be 'claude' or 'apr', not {agent!r}.")
    return agent == "apr"


def _absolute(path: StrPath, base: Path) -> str:
    text = os.path.expanduser(path)
    if PureWindowsPath(text).is_absolute() and not text.startswith("/"):
        return ntpath.normpath(text)
    return os.path.abspath(base / text)


def _main_checkout(path: str) -> StrPath:
    """A repository's subfolders and worktrees share the memory of its main checkout."""
    if not os.path.isdir(path):
        return path
    folder = real(Path(path))
    root = git.root_of(folder)
    if root and os.path.isfile(root / ".git"):
        output = git.run(root, "rev-parse", "--git-common-dir") or b""
        common = real(root / os.fsdecode(output.rstrip(b"\n")))
        return common.parent if common.name == ".git" else root
    return root or folder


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
