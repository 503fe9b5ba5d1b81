"""Where an agent keeps the memory of a project."""

import ntpath
import os
from pathlib import Path, PureWindowsPath
from typing import Literal

from mkdocs_agent_memory.sources import homes
from mkdocs_agent_memory.sources.places import apr_memory, claude_folder_name, claude_memory
from mkdocs_agent_memory.sources.slugs import apr_slug

Agent = Literal["claude", "apr"]
StrPath = str | os.PathLike[str]


def auto_memory_root(agent: Agent = "claude") -> Path:
    """The folder that holds `<slug>/memory/` for each project. It need not exist."""
    return homes.apr_root() if _is_apr(agent) else homes.claude_root()


def project_slug(path: StrPath, agent: Agent = "claude") -> str:
    """The folder name that the agent derives from a path. The disk is not looked at."""
    if _is_apr(agent):
        return apr_slug(_absolute(path, Path.home()))
    return claude_folder_name(_absolute(path, Path()))


def project_memory_dir(path: StrPath, agent: Agent = "claude") -> Path:
    """The memory folder that the agent uses when it works in `path`. It need not exist."""
    if _is_apr(agent):
        return apr_memory(_absolute(path, Path.home()))
    return claude_memory(_absolute(path, Path()))


def _is_apr(agent: str) -> bool:
    if agent not in ("claude", "apr"):
        raise ValueError(f"The agent must be 'claude' or 'apr', not {agent!r}.")
    return agent == "apr"


def _absolute(path: StrPath, base: Path) -> str:
    text = os.path.expanduser(path)
    if PureWindowsPath(text).is_absolute() and not text.startswith("/"):
        return ntpath.normpath(text)
    return os.path.abspath(base / text)
