"""Decide which folders are one project, and what the project and its parts are called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mkdocs_agent_memory.model.library import MAIN_AGENTS, Claim, Folder
from mkdocs_agent_memory.model.paths import digest, segment, slugify
from mkdocs_agent_memory.model.settings import Pin


class Group(NamedTuple):
    id: str
    name: str
    folders: list[tuple[str, Folder]]
    """Each with the prefix of its pages' paths."""


def group(folders: Sequence[Folder], pins: Mapping[str, Pin]) -> tuple[list[Group], list[str]]:
    """The projects, and hints for the user."""
    wishes = [(members, *_wish(members, pins)) for members in _merge(folders, pins)]
    ids = Counter(pin.url or claim.id for _, claim, pin in wishes)
    names = Counter((pin.name or claim.name).casefold() for _, claim, pin in wishes)
    keepers = _keepers([(claim, pin) for _, claim, pin in wishes])
    groups, hints = [], []
    for members, claim, pin in wishes:
        id_ = pin.url or claim.id
        if ids[id_] > 1 and not pin.url and keepers.get(id_) is not claim:
            same_slug = sum(other.slug == claim.slug for _, other, _ in wishes) > 1
            id_ += "-" + digest(claim.identities[0] if same_slug or claim.since else claim.slug)
            key = _keys(members[0])[0] if claim.since else claim.slug
            hints.append(
                f"Several projects want the URL '{claim.id}', so one is at '{id_}'. "
                f"To pin it, set `projects: {{{key}: {{url: NAME}}}}`."
            )
        name = pin.name or claim.name
        if names[name.casefold()] > 1 and not pin.name and slugify(name) != id_:
            name = f"{name} ({id_})"
        groups.append(Group(id_, name, _prefixed(members)))
    known = {key for folder in folders for key in _keys(folder)}
    hints += [f"`projects` names '{key}', which was not found." for key in pins if key not in known]
    return sorted(groups, key=lambda one: (one.name.casefold(), one.id)), hints


def _keepers(wishes: list[tuple[Claim, Pin]]) -> dict[str, Claim]:
    """For an id, the team's project that had it first, which a newcomer must not move."""
    pinned = {pin.url for _, pin in wishes}
    claims = [c for c, pin in wishes if c.since and not pin.url and c.id not in pinned]
    claims.sort(key=lambda claim: (claim.since, claim.identities), reverse=True)
    return {claim.id: claim for claim in claims}


def _keys(folder: Folder) -> list[str]:
    """What `projects` in the config may call a folder's project, the most exact first."""
    claim = folder.claim
    own = [f"{folder.author}/{claim.id}"] if folder.author else []
    return [*own, claim.slug, *filter(None, [claim.remote]), claim.id, claim.name]


def _pin(folder: Folder, pins: Mapping[str, Pin]) -> Pin:
    return next((pins[key] for key in _keys(folder) if key in pins), Pin())


def _wish(members: list[Folder], pins: Mapping[str, Pin]) -> tuple[Claim, Pin]:
    found = [_pin(folder, pins) for folder in members]
    name = next((pin.name for pin in found if pin.name), None)
    url = next((pin.url for pin in found if pin.url), None)
    return max((folder.claim for folder in members), key=lambda c: c.rank), Pin(name, url)


def _merge(folders: Sequence[Folder], pins: Mapping[str, Pin]) -> list[list[Folder]]:
    """Join folders that share an identity or are pinned to one URL."""
    parents: dict[str, str] = {}

    def leader(identity: str) -> str:
        while parents.setdefault(identity, identity) != identity:
            identity = parents[identity]
        return identity

    for folder in folders:
        first, *others = folder.claim.identities
        if url := _pin(folder, pins).url:
            others.append(f"pinned to {url}")
        for other in others:
            parents[leader(other)] = leader(first)
    merged: dict[str, list[Folder]] = {}
    for folder in folders:
        merged.setdefault(leader(folder.claim.identities[0]), []).append(folder)
    return list(merged.values())


def _prefixed(members: list[Folder]) -> list[tuple[str, Folder]]:
    """The second folder to want a prefix gets `part--2/` after it, in the sources' order."""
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
        result.append((prefix + (f"part--{taken[prefix]}/" if taken[prefix] > 1 else ""), folder))
    return sorted(result, key=lambda pair: (pair[1].author or "", pair[1].subagent or ""))


def is_local(folder: Folder) -> bool:
    return folder.path.parent.name == "agent-memory-local"
