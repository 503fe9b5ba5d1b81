"""What the last build looked at in repositories, so that `serve` need look at no more."""

import os
import stat
import threading
from collections.abc import Callable, Hashable
from pathlib import Path

from mkdocs_agent_memory.sources.instruction_files import AGENT_FOLDERS, NAMES

_TELLING = frozenset([*NAMES, *AGENT_FOLDERS, ".gitignore"])
_TELLING_IN_AGENT_FOLDER = _TELLING | {"rules", "instructions", "copilot-instructions.md"}
_RULE_FOLDERS = ("/.rules/", "/.claude/rules/", "/.cursor/rules/", "/.github/instructions/")


def mark(path: Path) -> Hashable:
    """Changes when a file does, or when a folder gains or loses an entry that agents look for."""
    try:
        status = path.stat()
        if not stat.S_ISDIR(status.st_mode):
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        names = frozenset(entry.name for entry in path.iterdir())
    except (OSError, ValueError):
        return None
    if any(folder in f"{path.as_posix()}/" for folder in _RULE_FOLDERS):
        return frozenset(name for name in names if not name.startswith("."))
    return names & (_TELLING_IN_AGENT_FOLDER if path.name in AGENT_FOLDERS else _TELLING)


class Trail:
    """Written by the build, and read by the watcher's thread."""

    def __init__(self) -> None:
        self.on_renewal: Callable[[], None] | None = None
        self._lock = threading.Lock()
        self._marks: dict[Path, Hashable] = {}
        self._changes = 0

    def renew(self, marks: dict[Path, Hashable]) -> None:
        """Each mark was taken before its file was read, so a change during the build counts."""
        with self._lock:
            self._marks = marks
        if self.on_renewal:
            self.on_renewal()

    def look(self) -> tuple[int, set[Path]]:
        """A number that grows whenever a mark has changed, and the folders to watch."""
        with self._lock:
            now = {path: mark(path) for path in self._marks}
            self._changes += now != self._marks
            self._marks = now
            changes = self._changes
        folders = {p if isinstance(m, frozenset) else p.parent for p, m in now.items()}
        return changes, set(filter(os.path.isdir, folders))


TRAIL = Trail()
