"""A clone of a team's site, as the commands other than `collect` see it."""

import os
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.audit.answers import Answers
from mkdocs_agent_memory.machine import MachineState, read_state
from mkdocs_agent_memory.model.cache import NO_CACHE, Cache
from mkdocs_agent_memory.model.errors import UnreadableError, UserError
from mkdocs_agent_memory.model.settings import Settings
from mkdocs_agent_memory.sources import manifest
from mkdocs_agent_memory.sources.discover import discover
from mkdocs_agent_memory.sources.walk import children, real
from mkdocs_agent_memory.team.choosing import team_choice, with_team_names


def team_folder(settings: Settings) -> Path | None:
    """The source that `collect` has filled, or the empty one that waits for it."""
    for source in settings.sources or ():
        path = source.path
        is_named = path.name == "team" or os.path.exists(path / ".gitkeep")
        is_empty = not any(path.glob("[!.]*"))
        if _machines(path) or (is_named and is_empty):
            return path
    return None


def own_build(
    settings: Settings, team: Path, auditing: Answers | None = None, cache: Cache = NO_CACHE
) -> pipeline.Build:
    """Build what `collect` would send from this machine, by the choices that it remembers."""
    settings, state = own_memory(settings), read_state() or MachineState()
    only, parts = None, list[manifest.CollectedFolder]()
    for machine in _machines(team):
        if machine.name == f"machine-{state.token()[:8]}":
            with suppress(UnreadableError):  # the team folder's own build reports it
                earlier = manifest.read(machine)
                only = state.choices.get(earlier.choice)
                parts += earlier.parts.values()
    return pipeline.run(
        settings,
        published=True,
        stages=(),
        cache=cache,
        discovery=with_team_names(discover(settings), real(team), state),
        choose=lambda _: team_choice(settings, only, parts),
        auditing=auditing,
    )


def own_memory(settings: Settings) -> Settings:
    """Return the team's settings with this user's agent homes as the sources."""
    return replace(settings, sources=None, fallback=())


def refuse_unread_team(settings: Settings, config_file: Path) -> None:
    """Raise if a site that holds a team folder would publish its builder's own memory instead."""
    site = config_file.absolute().parent
    tops = (child for child in children(site) if child.name[0] != ".")
    near = chain([site], (at for top in tops for at in (top, *children(top))))
    for folder in near if settings.sources is None else ():
        if _machines(folder):
            name = folder.relative_to(site).as_posix()
            raise UserError(
                f"{folder} is a team folder, but without `sources` this would publish all of your "
                f"own memory instead. Add `sources: [{name}]` under `agent-memory:` in "
                f"{config_file}."
            )


def _machines(team: Path) -> list[Path]:
    return sorted(file.parent for file in team.glob(f"*/machine-*/{manifest.NAME}"))
