"""Find the main checkout of a git worktree, whose rules and answers its memory follows."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.model.source import ProjectInfo, SourceFolder
from mkdocs_agent_memory.sources import git, slugs
from mkdocs_agent_memory.sources.files import read_text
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
        return slugs.claude_slug(str(root)) if root else inside[1] if inside else ""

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
            yield slugs.claude_slug(str(Path(pointer).parent))
