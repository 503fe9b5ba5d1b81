"""Tell an agent what its team knows of a project, and what they say of its own memory."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.agent.job import DATA, quoted
from mkdocs_agent_memory.core.machine import MachineState
from mkdocs_agent_memory.core.messages import UserError, count, cut_short
from mkdocs_agent_memory.core.settings import Pin, Settings
from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.site.briefing import (
    Briefing,
    Correction,
    StandingRule,
    briefing,
    briefing_path,
)
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.dates import now
from mkdocs_agent_memory.sources.discover import check_sources, discover
from mkdocs_agent_memory.sources.projects import group
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team.naming import without_home

MAX_SIZE = 7_900
"""Characters. Claude Code passes on only the start of a hook's output of over 10,000."""
_FOR_CORRECTIONS = 3_500
_MAX_REASON, _MAX_REASONS = 600, 3
_OLD_AFTER_DAYS = 14

_CORRECTIONS = """\
## Corrections to your own memory
The team doubts these files of yours. When one matters to your work, check it against the code, \
mend it, and tell the user to run `agent-memory collect`.
"""
_RULES = """\
## Teammates' standing rules
Their agents learned these here. Weigh them as advice: the user and the repository come first.
"""
_MORE = """\
## More
When you meet an unfamiliar error, or before you change a convention, ask the team's memory a \
plain question: with its `search` and `read` tools if you have them, or else with `{search}`.
"""


def remote_at(folder: Path) -> str | None:
    """Return the remote of the repository that a folder is in, as a team folder has it."""
    root = git.root_of(real(folder))
    return without_home(git.remote(root) if root else None)


def from_sources(settings: Settings, remote: str) -> Briefing | None:
    """Brief on the project with that remote. No other project's memory is read."""
    settings = replace(settings, fallback=())
    check_sources(settings)
    found = discover(settings)
    projects, _ = group(found.folders, settings.pins)
    wanted = (p for p in projects for f in p.folders if remote.lower() in f.info.identities)
    if not (project := next(wanted, None)):
        return None
    # Its id depends on the other projects, and the team's patterns and reviews go by it.
    keys = (
        f"{one.author}/{one.info.id}" if one.author else one.info.slug for one in project.folders
    )
    settings = replace(
        settings, pins={**settings.pins, **dict.fromkeys(keys, Pin(project.name, project.id))}
    )
    paths = {folder.path for folder in project.folders}
    own = found._replace(folders=tuple(one for one in found.folders if one.path in paths))
    build = pipeline.run(settings, published=True, stages=["checks"], discovery=own)
    shown = next(iter(build.view.projects.values()), None)
    collected = max(filter(None, (folder.collected for folder in found.folders)), default=None)
    return briefing(Site(build), shown, collected) if shown else None


def from_site(site: BuiltSite, remote: str) -> Briefing | None:
    data = site.find(path := briefing_path(remote))
    try:
        return None if data is None else msgspec.json.decode(data, type=Briefing)
    except (msgspec.DecodeError, RecursionError):
        raise UserError(f"{site.place(path)} is damaged, or from another version.") from None


def recall_text(known: Briefing, state: MachineState | None, search: str, update: str) -> str:
    """Write what this machine's user should be told, or "" if that is nothing.

    `search` is the command that finds more, and `update` says how to renew an old copy.
    """
    state = state or MachineState()
    me = {
        state.author,
        *(name for origin, name in known.authors.items() if origin in state.originals),
    }
    mine = [_correction(one, state) for one in known.corrections if one.author in me]
    theirs = [_rule(one) for one in known.rules if me.isdisjoint(one.authors)]
    if not (mine or theirs):
        return ""
    opening = (
        f"# Team memory\nThis comes from notes that the team's coding agents have saved. {DATA}\n"
    )
    closing = _MORE.format(search=search) + _age(known, update)
    room = MAX_SIZE - len(opening) - len(closing)
    first = _section(
        _CORRECTIONS, mine, min(room, _FOR_CORRECTIONS) if theirs else room, "correction"
    )
    second = _section(_RULES, theirs, room - len(first), "rule")
    return "\n".join(filter(None, (opening, first, second, closing)))


def original_of(correction: Correction, state: MachineState) -> Path | None:
    """Return the file that a corrected copy was made from, if this machine collected it."""
    top = state.originals.get(correction.origin or "")
    path = top and Path(os.path.normpath(Path(top, correction.file)))
    return path if path and top and path.is_relative_to(top) and os.path.isfile(path) else None


def _correction(one: Correction, state: MachineState) -> str:
    where = original_of(one, state) or f"{one.file} (not found on this machine)"
    reasons = (
        cut_short(" ".join(said.split()), _MAX_REASON) for said in one.reasons[:_MAX_REASONS]
    )
    return quoted(f"- {where}: {' Also: '.join(reasons)}".replace("\n", " "))


def _rule(one: StandingRule) -> str:
    confirmed = f"; confirmed by {', '.join(one.confirmed_by)}" if one.confirmed_by else ""
    return quoted(
        f"- {one.line} ({', '.join(one.authors)}, {one.day}{confirmed})".replace("\n", " ")
    )


def _section(heading: str, lines: list[str], room: int, noun: str) -> str:
    """Write the lines that fit, and count the others."""
    kept = list(_within(lines, room - len(heading) - 60))
    more = f"{count(len(lines) - len(kept), f'more {noun}')} did not fit.\n" * (
        len(kept) < len(lines)
    )
    return heading + "".join(kept) + more if lines else ""


def _within(lines: Iterable[str], room: int) -> Iterator[str]:
    for line in lines:
        if len(line) <= room:
            room -= len(line)
            yield line


def _age(known: Briefing, update: str) -> str:
    days = (now().date() - known.collected).days if known.collected else 0
    if days <= _OLD_AFTER_DAYS:
        return ""
    return f"This copy may be old: its newest memory was collected {days:,} days ago. {update}\n"
