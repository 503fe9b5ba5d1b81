"""What a project and its folders are called in a team folder, where no home path may go."""

import os
import re
from collections.abc import Collection, Mapping
from datetime import datetime

from mkdocs_agent_memory.model.library import MAIN_AGENTS, Claim
from mkdocs_agent_memory.model.paths import segment, slugify
from mkdocs_agent_memory.model.settings import Pin
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.judging import Section
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.manifest import REMOTE, Part

_HOME_ON_SERVER = re.compile(r"^([^/]+)/(?:(?:home|Users)/[^/]+|~[^/]*)(?=/)")
_USER_LEVEL = ("subagents", "codex")


def describe(
    section: Section,
    earlier: Part | None,
    pins: Mapping[str, Pin],
    cleaner: Cleaner,
    origin: str,
    now: datetime,
) -> Part:
    """A part, as yet without files. Its id and remote outlast the repository on disk."""
    holding = section.holding
    claims = [shelf.folder.claim for shelf in holding.shelves]
    claim = max(claims, key=lambda claim: claim.rank)
    remote = next(filter(None, (_remote(claim, cleaner) for claim in claims)), None)
    alias, name = cleaner.url(claim.id, claim.slug, claim.name), cleaner.string(claim.name)
    if slugs.is_slug(claim.slug) and (below := cleaner.string(claim.slug)).startswith("~"):
        # A home outside /home and /Users, which only the cleaner knows, is still in the id.
        short = slugify(below) or "home"
        if len(short) < len(alias):
            name = short if slugify(name).endswith(f"-{short}") or short == "home" else name
            alias = short
    is_pinned = any(pin.url == holding.id for pin in pins.values())
    if is_pinned:
        project = section.part.project
    elif earlier:
        project = earlier.project
    else:
        # The repository's name is the same whoever collects first.
        project = slugify(remote.rpartition("/")[2] if remote else "") or alias
    if any(pin.name == holding.name for pin in pins.values()):
        name = cleaner.string(holding.name)
    return Part(
        origin=origin,
        since=earlier.since if earlier else now,
        project=project,
        alias=alias,
        name=name or alias,
        remote=remote or (earlier.remote if earlier else None),
        shared=claim.id in _USER_LEVEL and not claim.repository and not claim.rank,
        agent=section.part.agent,
        subagent=section.part.subagent,
        files={},
    )


def author_folder(author: str) -> str:
    return segment(slugify(author) or author)


def part_folder(part: Part, taken: Collection[str]) -> str:
    agent = None if part.agent in MAIN_AGENTS else part.agent
    labels = (part.project, agent, part.subagent and (slugify(part.subagent) or "subagent"))
    wish = "--".join(segment(slugify(label)) for label in labels if label)
    name, number = wish, 1
    while name in taken:
        number += 1
        name = f"{wish}--{number}"
    return name


def _remote(claim: Claim, cleaner: Cleaner) -> str | None:
    remote = claim.remote
    if not remote and claim.repository and os.path.exists(claim.repository / ".git"):
        remote = git.remote(claim.repository)
    remote = _HOME_ON_SERVER.sub(r"\1/~", remote or "")
    return remote if REMOTE.fullmatch(remote) and cleaner.string(remote) == remote else None
