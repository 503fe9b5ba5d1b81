"""Which sources and projects a run collects."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.audit.projects import Choice
from mkdocs_agent_memory.machine import MachineState
from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.model.paths import slugify
from mkdocs_agent_memory.model.settings import Settings, Source
from mkdocs_agent_memory.model.source import Library, SourceProject
from mkdocs_agent_memory.sources.discover import Discovery
from mkdocs_agent_memory.sources.layouts import team as team_layout
from mkdocs_agent_memory.sources.manifest import CollectedFolder
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team.naming import remote_of


def own_settings(settings: Settings, team: Path) -> Settings:
    """The team's mkdocs.yml gives the rules, but its sources are those of the team's site."""
    is_teams = any(real(source.path) == real(team) for source in settings.sources or ())
    return replace(settings, sources=None) if is_teams else settings


def choose(library: Library, names: Sequence[str], earlier: Collection[str]) -> list[str]:
    """The identities to remember. An earlier choice stands for projects of other sources."""
    chosen = set(earlier).difference(*map(identities, library.projects))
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
        chosen |= identities(found[0])
    return sorted(chosen)


def identities(project: SourceProject) -> set[str]:
    return {folder.info.identities[0] for folder in project.folders}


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
