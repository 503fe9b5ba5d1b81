"""What changed, and when."""

from mkdocs_agent_memory.model.library import Library
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.privacy.view import View


class History:
    pass


def record(library: Library, settings: Settings) -> list[str]:
    """Called by `serve` before each build. Returns lines for the terminal."""
    return []


def read_history(screen: Screen, view: View, settings: Settings) -> History:
    return History()
