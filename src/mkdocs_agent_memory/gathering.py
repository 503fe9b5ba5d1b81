"""From what is on disk to all that the site is made of."""

from typing import NamedTuple

from mkdocs_agent_memory.checks import Health, run_checks
from mkdocs_agent_memory.context.contexts import Contexts
from mkdocs_agent_memory.context.reading import read_contexts
from mkdocs_agent_memory.history import History, read_history
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.model.view import View
from mkdocs_agent_memory.privacy.assembly import assemble, with_bare_projects
from mkdocs_agent_memory.privacy.screen import Screen


class Gathered(NamedTuple):
    """All of it has passed the privacy stage."""

    view: View
    history: History
    contexts: Contexts
    health: Health


def gather(screen: Screen, settings: Settings) -> Gathered:
    view, contexts = with_instructions(screen, settings)
    health = run_checks(screen, view, contexts, settings)
    return Gathered(view, read_history(screen, view, settings), contexts, health)


def with_instructions(
    screen: Screen, settings: Settings, *, as_build: bool = False
) -> tuple[View, Contexts]:
    view = assemble(screen)
    contexts = read_contexts(screen, view, settings, as_build=as_build)
    bare = {id_: one.changed for id_, one in contexts.projects.items() if one.changed}
    return with_bare_projects(screen, view, bare), contexts
