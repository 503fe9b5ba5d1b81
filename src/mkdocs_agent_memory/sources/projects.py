"""Decide which folders are one project, which are worktrees, and what each is called."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.settings import Pin
from mkdocs_agent_memory.core.source import MAIN_AGENTS, ProjectInfo, SourceFolder, SourceProject
from mkdocs_agent_memory.core.urls import digest, segment, slugify
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.files import read_text
from mkdocs_agent_memory.sources.slugs import claude_slug
from mkdocs_agent_memory.sources.walk import children

_POINTER = re.compile(r"gitdir: (.+)[/\\]worktrees[/\\][^/\\]+")
_INSIDE_CHECKOUT = re.compile(r"(.+?)-[-.](?:claude-)?worktrees-.+")
"""The slug of `.claude/worktrees/NAME` or `.worktrees/NAME`, which tells even once that is gone."""


def with_checkouts(folders: Sequence[SourceFolder]) -> list[SourceFolder]:
    """Return the folders, with `info.checkout` set for each worktree's."""
    roots = {folder.info.repository for folder in folders if folder.info.repository}
    registered = {slug: root for root in sorted(roots) for slug in _registered(root)}

    def slug_of_checkout(info: ProjectInfo) -> str:
        root = (info.repository and checkout_of(info.repository)) or registered.get(info.slug)
        inside = _INSIDE_CHECKOUT.fullmatch(info.slug)
        return claude_slug(str(root)) if root else inside[1] if inside else ""

    return [with_checkout(folder, slug_of_checkout(folder.info)) for folder in folders]


def with_checkout(folder: SourceFolder, slug: str) -> SourceFolder:
    """Return the folder as a worktree's of the checkout with that slug, if that is one."""
    if not slugs.is_slug(slug) or slugs.without_home(slug) == "home":
        return folder
    checkout = slugs.info(folder.path.parent.parent / slug)
    return replace(folder, info=replace(folder.info, checkout=checkout))


def checkout_of(folder: Path) -> Path | None:
    """Return the main checkout if the folder is in a linked worktree, without starting git."""
    root = git.root_of(folder)
    with suppress(UnreadableError):
        if root and (pointer := _POINTER.fullmatch(read_text(root / ".git").strip())):
            common = Path(os.path.normpath(root / pointer[1]))
            is_inside = common.name.startswith(".")  # `.git`, or a bare repository's `.bare`
            return common.parent if is_inside else Path(str(common).removesuffix(".git"))
    return None


def _registered(root: Path) -> Iterator[str]:
    """Yield the slugs of a checkout's worktrees. Git lists a deleted one until it is pruned."""
    for entry in children(root / ".git/worktrees"):
        with suppress(UnreadableError):
            pointer = os.path.normpath(entry / read_text(entry / "gitdir").strip())
            yield claude_slug(str(Path(pointer).parent))


def group(
    folders: Sequence[SourceFolder], pins: Mapping[str, Pin]
) -> tuple[list[SourceProject], list[str]]:
    """Group folders into projects, and return those with hints for the user."""
    wishes = [(members, *_wish(members, pins)) for members in _merge(folders, pins)]
    ids = Counter(pin.url or info.id for _, info, pin in wishes)
    names = Counter((pin.name or info.name).casefold() for _, info, pin in wishes)
    keepers = _keepers([(info, pin) for _, info, pin in wishes])
    groups, hints = [], []
    for members, info, pin in wishes:
        id_ = pin.url or info.id
        if ids[id_] > 1 and not pin.url and keepers.get(id_) is not info:
            same_slug = sum(other.slug == info.slug for _, other, _ in wishes) > 1
            id_ += "-" + digest(info.identities[0] if same_slug or info.since else info.slug)
            key = _keys(members[0])[0] if info.since else info.slug
            hints.append(
                f"Several projects want the URL '{info.id}', so one is at '{id_}'. "
                f"To pin it, set `projects: {{{key}: {{url: NAME}}}}`."
            )
        name = pin.name or info.name
        if names[name.casefold()] > 1 and not pin.name and slugify(name) != id_:
            name = f"{name} ({id_})"
        groups.append(SourceProject(id_, name, _prefixed(members), _possible_names(members, pins)))
    known = {key for folder in folders for key in _keys(folder)}
    hints += [f"`projects` names '{key}', which was not found." for key in pins if key not in known]
    groups = [_following(project, groups) for project in groups]
    return sorted(groups, key=lambda one: (one.name.casefold(), one.id)), hints


def _following(project: SourceProject, projects: Sequence[SourceProject]) -> SourceProject:
    """Give a worktree's project the names of its checkout, so that the same patterns match it."""
    names: set[str] = set()
    possible = set(project.possible_names)
    for checkout in filter(None, (folder.info.checkout for folder in project.folders)):
        names |= {checkout.slug, checkout.id, checkout.name, *checkout.other_names}
        possible.update(map(str.lower, checkout.possible_names))
        for other in projects:
            if any(checkout.identities[0] in folder.info.identities for folder in other.folders):
                names |= other.aliases
                possible |= other.possible_names
    return replace(project, possible_names=frozenset(possible), checkout_names=frozenset(names))


def _possible_names(members: list[SourceFolder], pins: Mapping[str, Pin]) -> frozenset[str]:
    """Collect the names that a project may have had, with those that the config gave it then."""
    names = {name.lower() for folder in members for name in folder.info.possible_names}
    lost = [pin for key, pin in pins.items() if claude_slug(key).lower() in names]
    return frozenset(names | {claude_slug(n).lower() for p in lost for n in (p.name, p.url) if n})


def _keepers(wishes: list[tuple[ProjectInfo, Pin]]) -> dict[str, ProjectInfo]:
    """Find for each id the team's project that had it first, which a newcomer must not move."""
    pinned = {pin.url for _, pin in wishes}
    infos = [c for c, pin in wishes if c.since and not pin.url and c.id not in pinned]
    infos.sort(key=lambda info: (info.since, info.identities), reverse=True)
    return {info.id: info for info in infos}


def _keys(folder: SourceFolder) -> list[str]:
    """List what `projects` in the config may call a folder's project, the most exact first."""
    info = folder.info
    own = [f"{folder.author}/{info.id}"] if folder.author else []
    return [*own, info.slug, *filter(None, [info.remote]), info.id, info.name, *info.other_names]


def _pin(folder: SourceFolder, pins: Mapping[str, Pin]) -> Pin:
    return next((pins[key] for key in _keys(folder) if key in pins), Pin())


def _wish(members: list[SourceFolder], pins: Mapping[str, Pin]) -> tuple[ProjectInfo, Pin]:
    found = [_pin(folder, pins) for folder in members]
    name = next((pin.name for pin in found if pin.name), None)
    url = next((pin.url for pin in found if pin.url), None)
    return max((folder.info for folder in members), key=lambda c: c.rank), Pin(name, url)


def _merge(folders: Sequence[SourceFolder], pins: Mapping[str, Pin]) -> list[list[SourceFolder]]:
    """Join folders that share an identity or are pinned to one URL."""
    parents: dict[str, str] = {}

    def leader(identity: str) -> str:
        while parents.setdefault(identity, identity) != identity:
            identity = parents[identity]
        return identity

    for folder in folders:
        first, *others = folder.info.identities
        if url := _pin(folder, pins).url:
            others.append(f"pinned to {url}")
        for other in others:
            parents[leader(other)] = leader(first)
    merged: dict[str, list[SourceFolder]] = {}
    for folder in folders:
        merged.setdefault(leader(folder.info.identities[0]), []).append(folder)
    return list(merged.values())


def _prefixed(members: list[SourceFolder]) -> tuple[SourceFolder, ...]:
    """Give each folder its prefix. The second to want one gets `part--2/` after it."""
    taken: Counter[str] = Counter()
    result = []
    for folder in members:
        labels = {
            "by": folder.author,
            "tool": None if folder.agent in MAIN_AGENTS else folder.agent,
            "local" if is_local(folder) else "agent": folder.subagent,
        }
        prefix = "".join(f"{k}--{slugify(v) or segment(v)}/" for k, v in labels.items() if v)
        taken[prefix] += 1
        prefix += f"part--{taken[prefix]}/" if taken[prefix] > 1 else ""
        result.append(replace(folder, prefix=prefix))
    return tuple(sorted(result, key=lambda folder: (folder.author or "", folder.subagent or "")))


def is_local(folder: SourceFolder) -> bool:
    return folder.path.parent.name == "agent-memory-local"
