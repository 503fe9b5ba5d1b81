"""Read a repository that holds memory: the user's own, or the one with the snapshots."""

import hashlib
import math
import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import Note, SourceFolder
from mkdocs_agent_memory.history import store
from mkdocs_agent_memory.sources import git
from mkdocs_agent_memory.sources.files import MAX_BYTES, read_bytes
from mkdocs_agent_memory.sources.walk import is_left_out, is_markdown, real

_MAX_OLD_BYTES = 64 * 1024 * 1024
_MAX_PATHSPECS = 200


@dataclass(frozen=True, slots=True)
class Repository:
    """A repository at one commit, so whatever is read from it can be cached."""

    root: Path | None
    """None for the snapshots."""
    head: str
    is_shallow: bool
    prefixes: tuple[str, ...]
    """The paths of the memory folders in it, each empty or ending in `/`."""
    reflog: str = field(default="", compare=False)
    """The file that each commit adds to, relative to the root."""

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        if self.root:
            return git.run(self.root, *arguments, stdin=stdin)
        try:
            return store.git(*arguments, stdin=stdin)
        except OSError:
            return None

    def scope(self) -> list[str]:
        few = len(self.prefixes) <= _MAX_PATHSPECS
        paths = self.prefixes if few else [posixpath.commonpath(self.prefixes)]
        return [path or "." for path in paths]


Folders = dict[str, SourceFolder]
"""Memory folders, by their prefix in a repository."""


def own_repositories(
    folders: Sequence[SourceFolder], cache: Cache
) -> tuple[dict[Repository, Folders], list[SourceFolder]]:
    """Split the folders into those that git tracks, by repository, and the rest.

    A folder that git ignores has no history there. An empty one that git does not track now may
    have been tracked before, so it is among both.
    """
    by_root: dict[Path, Folders] = defaultdict(dict)
    for folder in folders:
        path = real(folder.path)
        if root := git.root_of(path):
            by_root[root][prefix_in(root, path)] = folder
    found: dict[Repository, Folders] = {}
    tracked: set[Path] = set()
    for root, inside in by_root.items():
        repository = open_repository(root, inside)
        files = cache.call(tree, repository) if repository else {}
        tracked.update(inside[prefix].path for prefix in files)
        if repository and (kept := recorded(inside, files)):
            found[repository] = kept
    return found, [folder for folder in folders if folder.path not in tracked]


def recorded(folders: Folders, files: Container[str]) -> Folders:
    """Keep the folders that have files in the last commit, or none on disk."""
    return {p: one for p, one in folders.items() if p in files or not (one.notes or one.skipped)}


def prefix_in(root: Path, folder: Path) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(root).parts)


def started_after(
    folder: SourceFolder, repositories: Iterable[Repository], cache: Cache
) -> Repository | None:
    """Find the repository at whose last commit a folder with no record was not there yet.

    Its files are then new. Without one, they may be old memory that is only newly a source.
    """
    root = git.root_of(real(folder.path))
    # A repository of the user's knows more than the snapshots do.
    near = sorted((r for r in repositories if r.root in (root, None)), key=lambda r: not r.root)
    return near[0] if near and is_newer(folder, cache.call(_committed_at, near[0])) else None


def is_newer(folder: SourceFolder, seconds: float) -> bool:
    """Tell whether the folder has files, and all of them were written since that time."""
    try:
        return min(note.path.stat().st_mtime for note in folder.notes) >= seconds
    except (OSError, ValueError):
        return False


def by_prefix(root: Path | None, folders: Iterable[SourceFolder]) -> Folders:
    """Map each folder's prefix in a repository to it. Without a root, that is the snapshots."""
    paths = ((real(folder.path), folder) for folder in folders)
    return {prefix_in(root, path) if root else store.prefix_of(path): one for path, one in paths}


def open_repository(root: Path | None, prefixes: Collection[str]) -> Repository | None:
    """Open a repository at HEAD. Return None if it has none, or git is missing or refuses it."""
    if not prefixes or not (root or store.exists()):
        return None
    blank = Repository(root, "", False, tuple(prefixes))
    asked = ("--git-path", "logs/HEAD", "--is-shallow-repository", "--verify", "HEAD")
    state = blank.git("rev-parse", *asked)
    if not state:
        return None
    reflog, shallow, head = os.fsdecode(state).rstrip().rsplit("\n", 2)
    return replace(blank, head=head, is_shallow=shallow == "true", reflog=reflog)


def locate(path: str, prefixes: frozenset[str]) -> tuple[str, str] | None:
    """Split a path into its folder's prefix and its name there, if it is a memory's path."""
    if not is_markdown(path):
        return None
    end = len(path)
    while end:
        end = path.rfind("/", 0, end - 1) + 1
        if path[:end] in prefixes:
            file = path[end:]
            return None if is_left_out(file) else (path[:end], file)
    return None


def tree(repository: Repository) -> dict[str, dict[str, str]]:
    """List the blob of each file in the last commit, by its folder's prefix and its name."""
    output = repository.git("ls-tree", "-r", "-z", repository.head, "--", *repository.scope())
    prefixes = frozenset(repository.prefixes)
    files: dict[str, dict[str, str]] = {}
    for entry in os.fsdecode(output or b"").split("\0"):
        facts, _, path = entry.partition("\t")
        if facts.startswith("100") and (place := locate(path, prefixes)):
            files.setdefault(place[0], {})[place[1]] = facts.rpartition(" ")[2]
    return files


def blobs(repository: Repository, wanted: tuple[str, ...]) -> dict[str, bytes]:
    """Read the blobs in one batch. Their sizes are read first, so nothing huge is held."""
    if not wanted:
        return {}
    sizes = repository.git("cat-file", "--batch-check", stdin="\n".join(wanted).encode())
    chosen = b"\n".join(_affordable(sizes or b""))
    output = repository.git("cat-file", "--batch", stdin=chosen) or b""
    found, position = {}, 0
    while (end := output.find(b"\n", position)) >= 0:
        name, *facts = output[position:end].split()
        position = end + 1
        if len(facts) == 2:
            found[name.decode()] = output[position : position + int(facts[1])]
            position += int(facts[1]) + 1
    return found


def on_disk(note: Note, cache: Cache, digits: int = 40) -> tuple[str, float] | None:
    """Return the id that git would give the file, and when it was last written or renamed."""
    try:
        stat = note.path.stat()
        blob = cache.call(_blob_of, note, digits, (stat.st_ino, stat.st_ctime_ns))
    except (OSError, UnreadableError):
        return None
    return blob, max(stat.st_mtime, stat.st_ctime)


def deleted(folder: SourceFolder, known: Iterable[str]) -> list[str]:
    """List the known files that are gone, and not merely unreadable."""
    unread = tuple(skipped.file for skipped in folder.skipped)
    if "." in unread or not os.path.isdir(folder.path):
        return []
    present = {note.file for note in folder.notes}
    return [file for file in known if file not in present and not file.startswith(unread)]


def _committed_at(repository: Repository) -> float:
    stamp = (repository.git("log", "-1", "--format=%ct", repository.head) or b"").strip()
    return int(stamp) if stamp.isdigit() else math.inf


def _affordable(sizes: bytes) -> Iterator[bytes]:
    left = _MAX_OLD_BYTES
    for name, *facts in map(bytes.split, sizes.splitlines()):
        if len(facts) == 2 and (size := int(facts[1])) <= min(MAX_BYTES, left):
            left -= size
            yield name


def _blob_of(note: Note, digits: int, _stamp: object) -> str:
    """Hash a file as git does. The stamp is for the cache: one text may have other line ends."""
    data = read_bytes(note.path)
    algorithm = hashlib.sha1 if digits == 40 else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
