"""Find where the agents keep memory: their homes, and a project's folder in one."""

import json
import os
import string
import struct
import sys
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.slugs import MAX_SLUG, apr_slug, claude_slug
from mkdocs_agent_memory.sources.walk import children, real


def claude_config() -> Path:
    return _from_environment("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_root() -> Path:
    return claude_config() / "projects"


def claude_moved_memory() -> Path | None:
    """Read the user's `autoMemoryDirectory`. A repository's own settings are never followed."""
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
    """List the folders that hold a user's own instructions."""
    return claude_config(), codex_home(), qwen_home(), gemini_home()


def _config_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return _from_environment(variable) or Path.home() / ".config"


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(os.path.expanduser(value)).absolute() if value else None


def apr_memory(project: str) -> Path:
    return apr_root() / apr_slug(project) / "memory"


def claude_memory(directory: str) -> Path:
    """Return the memory folder of a session in `directory`, which is absolute."""
    if moved := claude_moved_memory():
        return moved
    project = str(main_checkout(Path(directory))) if os.path.isdir(directory) else directory
    root, name = claude_root(), claude_folder_name(project)
    if len(name) > MAX_SLUG and not os.path.isdir(root / name):
        # The hash depends on the runtime that Claude Code was built for.
        found = [at.name for at in children(root) if at.name.startswith(name[: MAX_SLUG + 1])]
        name = found[0] if len(found) == 1 else name
    return root / name / "memory"


def claude_folder_name(project: str) -> str:
    slug = claude_slug(project)
    return slug if len(slug) <= MAX_SLUG else f"{slug[:MAX_SLUG]}-{_hash(project)}"


def main_checkout(folder: Path) -> Path:
    """Find the main checkout, whose memory a repository's subfolders and worktrees share."""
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
