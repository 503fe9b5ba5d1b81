"""What is wrong."""

from collections.abc import Iterator

from mkdocs_agent_memory.context import Contexts
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.privacy.report import Report, problems
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.privacy.view import View


class Health:
    pass


def run_checks(screen: Screen, view: View, contexts: Contexts, settings: Settings) -> Health:
    return Health()


def log_lines(health: Health, view: View, report: Report) -> Iterator[tuple[bool, str]]:
    """For a build's log. True marks a line that is to fail `--strict`."""
    return ((False, line) for line in problems(view, report))
