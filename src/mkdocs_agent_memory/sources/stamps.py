"""Tell whether a file or folder that a build looked at in a repository has changed since."""

import os
import stat
from collections.abc import Hashable
from pathlib import Path

from mkdocs_agent_memory.sources.instruction_files import AGENT_FOLDERS, NAMES

_TELLING = frozenset([*NAMES, *AGENT_FOLDERS, ".gitignore"])
_TELLING_IN_AGENT_FOLDER = _TELLING | {"rules", "instructions", "copilot-instructions.md"}
_RULE_FOLDERS = ("/.rules/", "/.claude/rules/", "/.cursor/rules/", "/.github/instructions/")


def stamp(path: Path | os.DirEntry[str]) -> Hashable:
    """Changes when a file does, or when a folder gains or loses an entry that agents look for."""
    try:
        status = path.stat()
        if not stat.S_ISDIR(status.st_mode):
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        names = frozenset(entry.name for entry in Path(path).iterdir())
    except (OSError, ValueError):
        return None
    if any(folder in f"{Path(path).as_posix()}/" for folder in _RULE_FOLDERS):
        return frozenset(name for name in names if not name.startswith("."))
    return names & (_TELLING_IN_AGENT_FOLDER if path.name in AGENT_FOLDERS else _TELLING)
