"""Decide which projects may go out: those that their owner chose, and nobody refused."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from mkdocs_agent_memory.audit.answers import (
    PUBLISH,
    PUBLISH_PROJECT,
    WITHHOLD,
    WITHHOLD_PROJECT,
    Answer,
    Answers,
    make_id,
)
from mkdocs_agent_memory.core.machine import MachineState, read_state
from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.core.source import Library, SourceFolder, SourceProject
from mkdocs_agent_memory.privacy.withholding import UNCHOSEN
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.places import agent_homes, apr_root, claude_moved_memory
from mkdocs_agent_memory.sources.slugs import is_slug
from mkdocs_agent_memory.sources.walk import real

ProjectState = Literal["published", "withheld", "pending", "unchosen"]
"""`unchosen` is not among those that `collect --project` named, so the audit does not ask."""
REASONS: dict[ProjectState, str] = {
    "withheld": "the audit",
    "pending": UNCHOSEN,
    "unchosen": UNCHOSEN,
}


class Choice(NamedTuple):
    """What a command that sends memory off this machine knows of the chosen projects."""

    advice: str
    """How to choose more, for the summary."""
    everything: bool = False
    only: Collection[str] | None = None
    """The identities of the projects that `--project` named."""
    collected: Collection[str] = ()
    """The origins of the folders that are in the team folder already."""


class _Keys(NamedTuple):
    """Hashes by which answers know a folder."""

    own: tuple[str, ...] = ()
    """What a new answer lists."""
    also: tuple[str, ...] = ()
    yes_1: tuple[str, ...] = ()
    no_1: tuple[str, ...] = ()
    """What a yes and a no of format version 1 may have listed."""
    moved: tuple[str, ...] = ()
    """A no also lists these, which know the project on this machine wherever it lies."""
    doubtful: tuple[str, ...] = ()
    """And these, which outlive the machine's id, but may fit a colleague's folder too."""

    def yes(self, answers: Answers) -> list[Answer]:
        keys = self.own + self.also
        return answers.find(PUBLISH, keys) + answers.find(PUBLISH_PROJECT, self.yes_1)

    def no(self, answers: Answers) -> list[Answer]:
        keys = self.own + self.also + self.moved
        return answers.find(WITHHOLD, keys) + answers.find(WITHHOLD_PROJECT, self.no_1)


@dataclass(frozen=True, slots=True, eq=False)
class OwnedProject:
    """One person's folders of one project, which is what an answer is about."""

    id: str
    """Of its question."""
    source: SourceProject
    folders: Sequence[SourceFolder]
    keys: _Keys
    checkout: _Keys
    """For a worktree, those of its checkout, whose answer holds for it too."""
    unanswered: ProjectState
    """Its state as long as the audit has no answer about it."""
    is_singled_out: bool
    """Whether it was chosen in particular, and not by a pattern or as one of all."""
    is_personal: bool
    """Whether it is on this machine alone, and not in a place that colleagues and CI read too."""

    def verdict(self, answers: Answers) -> tuple[ProjectState, list[Answer]]:
        """Return its state, and the answers that give it. A no wins over any choice."""
        if no := self.keys.no(answers) + self.checkout.no(answers):
            return "withheld", no
        yes = self.keys.yes(answers) + self.checkout.yes(answers)
        state = self.unanswered
        is_in_doubt = answers.find(WITHHOLD, self.keys.doubtful + self.checkout.doubtful)
        if state == "published" and is_in_doubt and not self.is_singled_out:
            state = "pending"
        return "published" if yes and state == "pending" else state, yes

    def follows(self, other: "OwnedProject") -> bool:
        return other is not self and not set(self.checkout.own).isdisjoint(other.keys.own)

    def publish(self, name: str) -> Answer:
        return Answer(PUBLISH, self.keys.own, name)

    def withhold(self) -> Answer:
        return Answer(WITHHOLD, self.keys.own + self.keys.moved + self.keys.doubtful)


def owned_projects(
    library: Library, settings: Settings, choice: Choice | None
) -> list[OwnedProject]:
    """Split the projects by owner. Without an audit or a `choice`, nothing needs a yes."""
    if not (settings.audit or choice):
        return []
    owners = _Owners(library, settings, choice or Choice(""))
    return [one for project in library.projects for one in owners.split(project)]


def withheld_folders(
    projects: Iterable[OwnedProject], answers: Answers, *, for_audit: bool
) -> dict[Path, str]:
    """Give the reason for each folder that stays at home. The audit must see what it asks about."""
    states = ((p, p.unanswered if for_audit else p.verdict(answers)[0]) for p in projects)
    return {
        folder.path: REASONS[state]
        for project, state in states
        if (state == "unchosen" if for_audit else state in REASONS)
        for folder in project.folders
    }


class _Owners:
    def __init__(self, library: Library, settings: Settings, choice: Choice) -> None:
        self._choice, self._policy = choice, settings.policy
        self._folders = [folder for project in library.projects for folder in project.folders]
        self._named = {real(one.path) for one in (*(settings.sources or ()), *settings.fallback)}
        self._site = real(settings.audit).parent if settings.audit else Path.cwd()
        places = (*agent_homes(), apr_root(), claude_moved_memory())
        self._homes = [real(place) for place in places if place]
        self._is_sample = library.is_fallback
        is_all_collected = all(folder.collected for folder in self._folders)
        self._state: MachineState | None = None if is_all_collected else read_state()

    def split(self, project: SourceProject) -> Iterator[OwnedProject]:
        groups: dict[tuple[str | None, bool, bool], list[SourceFolder]] = defaultdict(list)
        for folder in project.folders:
            groups[folder.author, bool(folder.collected), self._is_named(folder)].append(folder)
        for (author, is_copy, _), folders in groups.items():
            whose = [author, is_copy] if is_copy or (author and len(groups) > 1) else []
            checkouts = [one for folder in folders for one in self._checkouts(folder)]
            yield OwnedProject(
                make_id("id", project.id, *whose),
                project,
                folders,
                _joined(self._keys(folder, project) for folder in folders),
                _joined(self._keys(folder, None) for folder in checkouts),
                self._unanswered([*folders, *checkouts]),
                self._choice.only is not None or self._is_chosen([*folders, *checkouts]),
                all(not folder.collected and self._is_personal(folder) for folder in folders),
            )

    def _unanswered(self, folders: Sequence[SourceFolder]) -> ProjectState:
        choice, policy = self._choice, self._policy
        if choice.only is not None:
            is_listed = any(folder.info.identities[0] in choice.only for folder in folders)
            return "published" if is_listed else "unchosen"
        is_broad = choice.everything or policy.opt_in or policy.include
        return "published" if is_broad or self._is_chosen(folders) else "pending"

    def _is_chosen(self, folders: Sequence[SourceFolder]) -> bool:
        return any(
            folder.collected
            or self._is_named(folder)
            or any(origin in self._choice.collected for origin in self._origins(folder))
            or (self._is_sample and not self._is_personal(folder))
            for folder in folders
        )

    def _checkouts(self, folder: SourceFolder) -> list[SourceFolder]:
        """List the memory folders of a worktree's checkout, with the one that it would get."""
        if not (info := folder.info.checkout):
            return []
        usual = replace(folder, info=info, path=folder.path.parent.with_name(info.slug) / "memory")
        return [usual] + [
            other
            for other in self._folders
            if other.info.slug == info.slug and other.author == folder.author
        ]

    def _is_named(self, folder: SourceFolder) -> bool:
        """Tell whether a source is this very folder, or its repository, and not a root of many."""
        if not folder.info.inferred:
            return real(folder.source) in self._named
        is_projects_own = not folder.subagent and folder.agent != "codex"
        places = [folder.path, *([folder.path.parent] if is_projects_own else [])]
        return not self._named.isdisjoint(map(real, places))

    def _is_personal(self, folder: SourceFolder) -> bool:
        """Tell whether a colleague could have another folder at the same place.

        A folder in the site or in a git repository is the same for everyone, and in CI.
        """
        path, home = real(folder.path), real(Path.home())
        if any(at.is_relative_to(one) for one in self._homes for at in (path, real(folder.source))):
            return True
        is_shared = path.is_relative_to(self._site) or git.root_of(path) not in (None, home)
        return path.is_relative_to(home) and not is_shared

    def _origins(self, folder: SourceFolder) -> list[str]:
        """List what stands for the folder in a team's manifest, now and before it was moved."""
        paths = dict.fromkeys([real(folder.path), folder.path])
        return [self._state.token(path) for path in paths] if self._state else []

    def _keys(self, folder: SourceFolder, project: SourceProject | None) -> _Keys:
        info = folder.info
        by_path = tuple(make_id("identity", identity) for identity in info.identities)
        if folder.origin:  # a copy follows the answer about its original
            return _Keys((make_id("folder", folder.origin),), no_1=by_path)
        here = [make_id("folder", origin) for origin in self._origins(folder)]
        here.append(make_id("folder", str(real(folder.path))))  # for a read-only state folder
        if self._is_personal(folder):
            # Codex's memory and the subagents' had one identity for all people.
            yes_1 = by_path if is_slug(info.slug) else ()
            state = self._state
            remote = info.remote or (info.repository and git.remote(info.repository))
            moved = (make_id("remote", state.token(remote.lower())),) if state and remote else ()
            doubtful = (make_id("same path", str(real(folder.path))),)
            return _Keys((here[0],), tuple(here), yes_1, by_path, moved, doubtful)
        place = Path(os.path.relpath(real(folder.path), self._site)).as_posix()
        shared = [make_id("shared folder", name) for name in (place, info.remote) if name]
        by_id = (make_id("id", project.id),) if project else ()
        yes_1 = by_path if is_slug(info.slug) else by_path + by_id
        return _Keys((*shared, *here[:-1][:1]), tuple(here), yes_1, by_path + by_id)


def _joined(keys: Iterable[_Keys]) -> _Keys:
    fields = zip(*keys, strict=True)
    return _Keys(*(tuple(dict.fromkeys(key for part in parts for key in part)) for parts in fields))
