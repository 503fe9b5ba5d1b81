"""Where the agents keep memory unless told otherwise."""

import json
import os
import sys
from pathlib import Path

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources.files import read_text


def claude_config() -> Path:
    return _from_environment("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_root() -> Path:
    return claude_config() / "projects"


def claude_moved_memory() -> Path | None:
    """The user's `autoMemoryDirectory`. A repository's own settings are never followed."""
    try:
        value = json.loads(read_text(claude_config() / "settings.json"))["autoMemoryDirectory"]
        path = Path(value).expanduser()
    except (UnreadableError, ValueError, LookupError, TypeError, RuntimeError):
        return None
    return path if path.is_absolute() else None


def apr_root() -> Path:
    return (_from_environment("APR_CONFIG") or _config_folder() / "apr") / "projects"


def codex_home() -> Path:
    return _from_environment("CODEX_HOME") or Path.home() / ".codex"


def qwen_home() -> Path:
    return _from_environment("QWEN_HOME") or Path.home() / ".qwen"


def gemini_home() -> Path:
    """Unlike the others, its variable stands for the user's home folder."""
    return (_from_environment("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def agent_homes() -> tuple[Path, ...]:
    """The folders that hold a user's own instructions."""
    return claude_config(), codex_home(), qwen_home(), gemini_home()


def _config_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return _from_environment(variable) or Path.home() / ".config"


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(os.path.expanduser(value)).absolute() if value else None
