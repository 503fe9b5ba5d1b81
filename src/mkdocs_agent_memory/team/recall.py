"""Tell an agent what its team knows of a project, and what they say of its own memory."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import msgspec

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.agent.job import DATA, quoted
from mkdocs_agent_memory.checks.run import reading_lines
from mkdocs_agent_memory.core.machine import MachineState
from mkdocs_agent_memory.core.messages import UnreadableError, UserError, count, cut_short
from mkdocs_agent_memory.core.report import Report
from mkdocs_agent_memory.core.settings import Pin, Settings
from mkdocs_agent_memory.core.source import SourceFolder, SourceProject
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.site.briefing import (
    Briefing,
    Correction,
    StandingRule,
    briefing,
    briefing_path,
    person,
)
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources import frontmatter, git
from mkdocs_agent_memory.sources.dates import from_timestamp, now, stated_date
from mkdocs_agent_memory.sources.discover import check_sources, discover
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.projects import group
from mkdocs_agent_memory.sources.walk import real
from mkdocs_agent_memory.team.naming import without_home

MAX_SIZE = 7_900
"""Characters. Claude Code passes on only the start of a hook's output of over 10,000."""
_FOR_CORRECTIONS = 3_500
_MAX_REASON, _MAX_REASONS = 600, 3
_OLD_AFTER_DAYS = 14
_SSH_HOST = re.compile(r"^(?:alt)?ssh\.(?=[^/]+\.)")
"""As in `ssh.github.com`, which takes SSH on the port of HTTPS."""
_REAL_HOST = re.compile(r"[^/]+\.[^\W_]+/")
"""Unlike the aliases `github-work` and `github.com-work`."""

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


def remotes_at(folder: Path) -> list[str]:
    """List the remotes of the repository that a folder is in, as a team folder may have them."""
    root = git.root_of(real(folder))
    found = [(without_home(one) or "").lower() for one in (git.remotes(root) if root else ())]
    return list(dict.fromkeys(x for one in found for x in (one, _SSH_HOST.sub("", one))))


def _same_repository(remotes: Sequence[str], known: Collection[str]) -> Iterator[str]:
    """Yield the known remotes that are among these. An alias stands for the only host that fits."""
    for remote in remotes:
        path = remote.partition("/")[2]
        alike = {
            one: _SSH_HOST.sub("", one)
            for one in (*remotes, *known)
            if one.partition("/")[2] == path
        }
        is_clear = (
            "/" in path.lstrip("~/") and len(set(filter(_REAL_HOST.match, alike.values()))) < 2
        )
        yield from (one for one in alike if is_clear or alike[one] == alike[remote])


def project_builds(
    settings: Settings, pick: Callable[[Sequence[SourceProject]], Iterable[SourceProject]]
) -> tuple[list[pipeline.Build], date | None]:
    """Build each picked project alone. Return also the last day on which anyone collected any."""
    check_sources(settings := replace(settings, fallback=()))
    found = discover(settings)

    def build(folders: Sequence[SourceFolder], pin: Pin) -> pipeline.Build:
        # Its id depends on the other projects, and the team's patterns and reviews go by it.
        keys = (f"{one.author}/{one.info.id}" if one.author else one.info.slug for one in folders)
        pinned = replace(settings, pins={**settings.pins, **dict.fromkeys(keys, pin)})
        paths = {folder.path for folder in folders}
        own = found._replace(folders=tuple(one for one in found.folders if one.path in paths))
        return pipeline.run(
            pinned, published=True, stages=["instructions", "checks"], discovery=own
        )

    picked = {one.id: one for one in pick(group(found.folders, settings.pins)[0])}
    builds = [build(one.folders, Pin(one.name, one.id)) for one in picked.values()]
    collected = max(filter(None, (folder.collected for folder in found.folders)), default=None)
    return builds or [build((), Pin(None, None))], collected  # an empty one names damaged manifests


def from_sources(
    settings: Settings, remotes: Sequence[str], warn: Callable[[str], None]
) -> list[Briefing]:
    """Brief on the projects with those remotes. No other project's memory is read."""

    def pick(projects: Sequence[SourceProject]) -> Iterator[SourceProject]:
        known = {name: p for p in projects for f in p.folders for name in f.info.identities}
        return (known[one] for one in _same_repository(remotes, known) if one in known)

    builds, collected = project_builds(settings, pick)
    skipped = Report(skipped=tuple(left for one in builds for left in one.report.skipped))
    for line in (*reading_lines(skipped), *(x for one in builds for x in one.reviews.notices)):
        warn(line)
    found = [
        briefing(Site(one), p, collected) for one in builds for p in one.view.projects.values()
    ]
    return found or [Briefing("", collected, {}, [], [])]  # a newer copy may have the project


def from_site(site: BuiltSite, remotes: Sequence[str]) -> Iterator[Briefing]:
    for path in map(briefing_path, remotes):
        try:
            if (data := site.find(path)) is not None:
                yield msgspec.json.decode(data, type=Briefing)
        except (msgspec.DecodeError, RecursionError):
            raise UserError(f"{site.place(path)} is damaged, or from another version.") from None


def recall_text(known: Sequence[Briefing], state: MachineState, search: str, update: str) -> str:
    """Write what this machine's user should be told, or "" if that is nothing.

    `search` is the command that finds more, and `update` says how to renew an old copy.
    """
    authors = {origin: person(name) for part in known for origin, name in part.authors.items()}
    me = {person(state.author), *(authors[one] for one in authors.keys() & state.originals)}
    own = (one for part in known for one in part.corrections if person(one.author) in me)
    mine = [_correction(one, state) for one in own if not _is_gone(one, state)]
    rules = (one for part in known for one in part.rules)
    theirs = [_rule(one) for one in rules if me.isdisjoint(map(person, one.authors))]
    age = _age(known[0], update) if known else ""
    if not (mine or theirs) and me.issuperset(authors.values()):
        return age and f"# Team memory\n{age}"
    opening = (
        f"# Team memory\nThis comes from notes that the team's coding agents have saved. {DATA}\n"
    )
    closing = _MORE.format(search=search) + age
    room = MAX_SIZE - len(opening) - len(closing)
    share = min(room, _FOR_CORRECTIONS) if theirs else room
    first = _section(_CORRECTIONS, mine, share, "correction")
    second = _section(_RULES, theirs, room - len(first), "rule")
    return "\n".join(filter(None, (opening, first, second, closing)))


def original_of(correction: Correction, state: MachineState) -> Path | None:
    """Return the file that a corrected copy was made from, if this machine collected it."""
    top = state.originals.get(correction.origin or "")
    path = top and Path(os.path.normpath(Path(top, correction.file)))
    return path if path and top and path.is_relative_to(top) and os.path.isfile(path) else None


def _is_gone(correction: Correction, state: MachineState) -> bool:
    """Tell whether this machine has deleted the original. A masked name leads to no file."""
    is_own = correction.origin in state.originals and MASKED not in correction.file
    return is_own and not original_of(correction, state)


def _has_changed(path: Path, correction: Correction) -> bool:
    """Tell whether an original's dates are later than its copy's."""
    with suppress(OSError, UnreadableError):
        if correction.dated and correction.collected:
            (then, source), written = correction.dated, from_timestamp(path.stat().st_mtime)
            dated = stated_date(frontmatter.split(read_text(path))[0]) or written
            return (source != "git" and dated > then) or written.date() > correction.collected
    return False


def _correction(one: Correction, state: MachineState) -> str:
    where = f"{one.file} (not found on this machine)"
    if path := original_of(one, state):
        where = str(path) + " (changed since, so perhaps mended)" * _has_changed(path, one)
    reasons = (
        cut_short(" ".join(said.split()), _MAX_REASON) for said in one.reasons[:_MAX_REASONS]
    )
    return quoted(f"- {where}: {' Also: '.join(reasons)}".replace("\n", " "))


def _rule(one: StandingRule) -> str:
    confirmed = f"; confirmed by {', '.join(one.confirmed_by)}" if one.confirmed_by else ""
    disputed = "; disputed: another text contradicts it" * one.is_disputed
    facts = f"{', '.join(one.authors)}, {one.day}{confirmed}{disputed}"
    return quoted(f"- {one.line} ({facts})".replace("\n", " "))


def _section(heading: str, lines: list[str], room: int, noun: str) -> str:
    """Write the lines that fit, and count the others."""
    room -= len(heading) + 60
    kept = []
    for line in lines:
        if len(line) <= room:
            room -= len(line)
            kept.append(line)
    if left := len(lines) - len(kept):
        kept.append(f"{count(left, f'more {noun}')} did not fit.\n")
    return heading + "".join(kept) if lines else ""


def _age(known: Briefing, update: str) -> str:
    days = (now().date() - known.collected).days if known.collected else 0
    if days <= _OLD_AFTER_DAYS:
        return ""
    return f"This copy may be old: its newest memory was collected {days:,} days ago. {update}\n"
