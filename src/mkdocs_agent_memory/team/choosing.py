"""Choose which of this machine's sources and projects go to a team's folder."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from glob import glob
from itertools import chain
from pathlib import Path

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.audit.answers import Answers
from mkdocs_agent_memory.audit.projects import Choice
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.machine import MachineState, read_state
from mkdocs_agent_memory.core.messages import UnreadableError, UserError
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.core.source import Library, SourceProject
from mkdocs_agent_memory.core.urls import slugify
from mkdocs_agent_memory.sources import manifest
from mkdocs_agent_memory.sources.discover import Discovery, discover
from mkdocs_agent_memory.sources.layouts import team as team_layout
from mkdocs_agent_memory.sources.manifest import CollectedFolder
from mkdocs_agent_memory.sources.walk import children, real
from mkdocs_agent_memory.team.naming import remote_of


def own_settings(settings: Settings, team: Path) -> Settings:
    """Keep the rules of the team's mkdocs.yml, but drop its sources if they are the team site's."""
    is_teams = any(real(source.path) == real(team) for source in settings.sources or ())
    return replace(settings, sources=None) if is_teams else settings


def choose(library: Library, names: Sequence[str], earlier: Collection[str]) -> list[str]:
    """Return the identities to remember. An earlier choice stands for other sources' projects."""
    chosen = set(earlier).difference(*map(_identities, library.projects))
    for name in names:
        found = [project for project in library.projects if project.id == name] or [
            project
            for project in library.projects
            if name.casefold() in map(str.casefold, project.aliases)
        ]
        if len(found) != 1:
            ids = ", ".join(project.id for project in found or library.projects) or "none"
            problem = "Several projects are" if found else "No project is"
            raise UserError(f"{problem} called '{name}'. Choose from: {ids}.")
        chosen |= _identities(found[0])
    return sorted(chosen)


def team_choice(
    settings: Settings,
    only: Collection[str] | None,
    parts: Iterable[CollectedFolder],
    *,
    everything: bool = False,
) -> Choice:
    """Say what `collect` may send. `parts` are those that this machine has collected already."""
    ways = "give `collect` a `--project NAME` for each one that you want, or `--all-projects`"
    ways += ", or run `agent-memory audit`" if settings.audit and only is None else ""
    return Choice(f"To choose, {ways}.", everything, only, {part.origin for part in parts})


def with_team_names(discovery: Discovery, team: Path, state: MachineState) -> Discovery:
    """Add the names that the team has for each project, so that the team's rules find it.

    `state` remembers every name, since the checkout that shows one may be deleted.
    """
    found = team_layout.detect(Source(team))
    theirs = [folder.info for folder in found.folders] if found else []
    folders = []
    for folder in discovery.folders:
        info, key = folder.info, state.token(folder.path)
        remote = (remote_of(info) or "").lower()
        same = [other for other in theirs if remote and remote in other.identities]
        names = {*state.names.get(key, ()), info.name, *(n for o in same for n in (o.id, o.name))}
        if remote:
            names |= {remote.rpartition("/")[2], slugify(remote.rpartition("/")[2])}
        state.names[key] = sorted(names)
        info = replace(info, other_names=(*info.other_names, *state.names[key]))
        folders.append(replace(folder, info=info))
    return discovery._replace(folders=tuple(folders))


def team_folder(settings: Settings) -> Path | None:
    """Find the source that `collect` has filled, or the empty one that waits for it."""
    for source in settings.sources or ():
        path = source.path
        is_named = path.name == "team" or os.path.exists(path / ".gitkeep")
        is_empty = not glob("*", root_dir=path)  # noqa: PTH207
        if _machines(path) or (is_named and is_empty):
            return path
    return None


def own_build(
    settings: Settings, team: Path, auditing: Answers | None = None, cache: Cache = NO_CACHE
) -> pipeline.Build:
    """Build what `collect` would send from this machine, by the choices that it remembers."""
    settings, state = own_memory(settings), read_state() or MachineState()
    only, parts = None, list[CollectedFolder]()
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


def _identities(project: SourceProject) -> set[str]:
    return {folder.info.identities[0] for folder in project.folders}


def _machines(team: Path) -> list[Path]:
    # `Path.glob` raises if a folder has just gone.
    files = glob(f"*/machine-*/{manifest.NAME}", root_dir=team, include_hidden=True)  # noqa: PTH207
    return sorted((team / file).parent for file in files)
