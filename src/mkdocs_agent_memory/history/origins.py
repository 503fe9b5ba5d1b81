"""Where each tracked file is on its repository's host."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.history.changes import Origin
from mkdocs_agent_memory.history.repository import Repository
from mkdocs_agent_memory.history.timelines import Timelines
from mkdocs_agent_memory.model.cache import Cache
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.sources import git, slugs

_DEFAULT = "refs/remotes/origin/"


def origins(past: Timelines, cleaner: Cleaner, cache: Cache) -> Iterator[tuple[str, Origin]]:
    """The key and the origin of each tracked file."""
    if not (root := past.repository.root):
        return
    infos = (folder.source.info for folder in past.folders.values())
    remote = next((info.remote for info in infos if info.repository == root), None)
    remote = remote or cache.call(_remote, past.repository, root)
    if not remote or cleaner.string(remote) != remote:
        return
    branch = cache.call(_branch, past.repository)
    if branch and cleaner.string(branch) != branch:
        branch = None
    for prefix, folder in past.folders.items():
        # A slug spells out a folder of the machine that the memory was written on.
        is_local = cleaner.published and any(map(slugs.is_slug, prefix.split("/")))
        is_shown = not is_local and cleaner.string(prefix) == prefix
        for note, _, address, _ in folder.files:
            has_path = (
                is_shown
                and address.file == note.file
                and note.file in past.committed.get(prefix, ())
            )
            yield address.key, Origin(remote, branch, prefix + note.file if has_path else None)


def _remote(_at: Repository, root: Path) -> str | None:
    """The repository's remote. It is cached until the next commit."""
    return git.remote(root)


def _branch(repository: Repository) -> str | None:
    """The remote's default branch, or else the one that is checked out."""
    listed = repository.git(
        "for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/heads", f"{_DEFAULT}HEAD"
    )
    branch = None
    for line in (listed or b"").decode(errors="replace").splitlines():
        name, _, target = line[1:].partition(" ")
        if target.startswith(_DEFAULT):
            return target.removeprefix(_DEFAULT)
        if line.startswith("*"):
            branch = name.removeprefix("refs/heads/")
    return branch
