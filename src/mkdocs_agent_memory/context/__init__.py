"""What an agent loads."""

from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.privacy.view import View


class Contexts:
    pass


def read_contexts(screen: Screen, view: View, settings: Settings) -> Contexts:
    return Contexts()
