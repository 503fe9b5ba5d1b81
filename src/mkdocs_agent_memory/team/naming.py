"""Name a project and its folders in a team folder, where no home path may go."""

import re
from collections.abc import Collection
from datetime import datetime

from mkdocs_agent_memory.core.source import MAIN_AGENTS, Original, ProjectInfo
from mkdocs_agent_memory.core.urls import segment, slugify
from mkdocs_agent_memory.memory.judging import JudgedFolder
from mkdocs_agent_memory.pipeline import Build
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.manifest import REMOTE, CollectedFolder

_HOME_ON_SERVER = re.compile(r"^([^/]+)/(?:(?:home|Users)/[^/]+|~[^/]*)(?=/)")
_USER_LEVEL = ("subagents", "codex")


def describe(
    build: Build,
    judged: JudgedFolder,
    earlier: CollectedFolder | None,
    origin: str,
    now: datetime,
    files: dict[str, Original],
) -> CollectedFolder:
    """Describe a folder for the manifest. Its id and remote outlast the checkout."""
    project, pins, cleaner = judged.project, build.settings.pins, build.judgement.cleaner
    infos = [folder.info for folder in project.folders]
    info = max(infos, key=lambda info: info.rank)
    remote = next(filter(None, (_remote(info, cleaner) for info in infos)), None)
    alias, name = _alias_and_name(info, cleaner)
    is_pinned = any(pin.url == project.id for pin in pins.values())
    if is_pinned:
        id_ = judged.shown.project
    elif earlier:
        id_ = earlier.project
    else:
        # The repository's name is the same whoever collects first.
        id_ = slugify(remote.rpartition("/")[2] if remote else "") or alias
    if any(pin.name == project.name for pin in pins.values()):
        name = cleaner.string(project.name)
    return CollectedFolder(
        origin=origin,
        since=earlier.since if earlier else now,
        project=id_,
        alias=alias,
        name=name or alias,
        remote=remote or (earlier.remote if earlier else None),
        shared=info.id in _USER_LEVEL and not info.repository and not info.rank,
        agent=judged.shown.agent,
        subagent=judged.shown.subagent,
        files=files,
    )


def author_folder(author: str) -> str:
    return segment(slugify(author) or author)


def folder_name(part: CollectedFolder, taken: Collection[str]) -> str:
    agent = None if part.agent in MAIN_AGENTS else part.agent
    labels = (part.project, agent, part.subagent and (slugify(part.subagent) or "subagent"))
    wish = "--".join(segment(slugify(label)) for label in labels if label)
    name, number = wish, 1
    while name in taken:
        number += 1
        name = f"{wish}--{number}"
    return name


def remote_of(info: ProjectInfo) -> str | None:
    remote = info.remote
    if not remote and info.repository:
        remote = git.remote(info.repository)
    return without_home(remote)


def without_home(remote: str | None) -> str | None:
    """Take out of a remote the home folder that it lies in on its server."""
    return remote and _HOME_ON_SERVER.sub(r"\1/~", remote)


def _alias_and_name(info: ProjectInfo, cleaner: Cleaner) -> tuple[str, str]:
    """Return the project's own id and name, without a home folder in them."""
    alias, name = cleaner.url(info.id, info.slug, info.name), cleaner.string(info.name)
    if slugs.is_slug(info.slug) and (below := cleaner.string(info.slug)).startswith("~"):
        # A home outside /home and /Users, which only the cleaner knows, is still in the id.
        short = slugify(below) or "home"
        if len(short) < len(alias):
            return short, short if slugify(name).endswith(f"-{short}") or short == "home" else name
    return alias, name


def _remote(info: ProjectInfo, cleaner: Cleaner) -> str | None:
    remote = remote_of(info) or ""
    return remote if REMOTE.fullmatch(remote) and cleaner.string(remote) == remote else None
