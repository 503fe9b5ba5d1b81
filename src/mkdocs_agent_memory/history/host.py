"""Find on a repository's host each tracked file, and the issues, commits and paths mentioned."""

import math
import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.document import Mention
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.history.changes import Origin
from mkdocs_agent_memory.history.repository import Repository
from mkdocs_agent_memory.history.timelines import Timelines
from mkdocs_agent_memory.memory.judging import Judgement
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.sources import git, slugs

_ORIGIN = "refs/remotes/origin/"
_MAX_COMMITS = 2000
_ENOUGH_COMMITS = 30
"""So many subjects are enough to tell how far a repository's issue numbers go."""
_OWN_NUMBER = re.compile(
    rb"(?:pull request |(?:fix|clos|resolv)es |\((?=#\d+\)$))#(\d{1,6})\b",
    re.IGNORECASE | re.MULTILINE,
)

Mentions = Mapping[str, Mapping[Mention, str]]
"""For each project's id, the URL of each mention that has one."""


class _Checkout(NamedTuple):
    paths: frozenset[str] = frozenset()
    last_number: int = 0
    """The highest number of a pull request or issue that a commit names."""
    number_limit: float = math.inf
    """A number far beyond the last is another project's."""


def origins(past: Timelines, cleaner: Cleaner, cache: Cache) -> Iterator[tuple[str, Origin]]:
    """Yield the key and the origin of each tracked file."""
    if not (root := past.repository.root):
        return
    infos = (folder.source.info for folder in past.folders.values())
    remote = next((info.remote for info in infos if info.repository == root), None)
    remote = remote or cache.call(git.remote_as_of, root, past.repository)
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


def read_mentions(
    judgement: Judgement, view: View, instructions: Iterable[Memory], cache: Cache
) -> Mentions:
    """Find each mention's URL. A path in a memory folder gets none: it may be a withheld file."""
    folders = frozenset(folder.source.path for folder in judgement.folders)
    wanted: dict[str, set[Mention]] = defaultdict(set)
    for memory in (*view.files.values(), *instructions):
        wanted[memory.folder.project].update(memory.body.document.mentions)
    found = {}
    for id_, project in view.projects.items():
        if wanted[id_] and (host := git.web_url(project.remote)):
            paths = _url_paths(project.repository, wanted[id_], folders, cache)
            found[id_] = {mention: f"{host}/{path}" for mention, path in paths}
    return found


def _branch(repository: Repository) -> str | None:
    """Return the remote's default branch, or else the one that is checked out."""
    listed = repository.git(
        "for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/heads", f"{_ORIGIN}HEAD"
    )
    branch = None
    for line in (listed or b"").decode(errors="replace").splitlines():
        name, _, target = line[1:].partition(" ")
        if target.startswith(_ORIGIN):
            return target.removeprefix(_ORIGIN)
        if line.startswith("*"):
            branch = name.removeprefix("refs/heads/")
    return branch


def _url_paths(
    root: Path | None, wanted: set[Mention], folders: frozenset[Path], cache: Cache
) -> Iterator[tuple[Mention, str]]:
    checkout, commits = _Checkout(), dict[str, str]()
    if root and os.path.exists(root / ".git") and (head := git.run(root, "rev-parse", "HEAD")):
        checkout = cache.call(_checkout, root, head.decode().strip(), folders)
        hashes = tuple(sorted(value for kind, value in wanted if kind == "commit"))
        commits = cache.call(_commits, root, head, hashes)
    for kind, value in wanted:
        if kind == "path":
            file, _, lines = value.removeprefix("./").partition(":")
            fragment = "#L" + lines.replace("-", "-L") if lines else ""
            if file.rstrip("/") in checkout.paths:
                yield (kind, value), f"blob/HEAD/{quote(file.rstrip('/'))}{fragment}"
        elif kind == "commit":
            if value in commits:
                yield (kind, value), f"commit/{commits[value]}"
        elif int(value) <= (checkout.number_limit if kind == "issue" else checkout.last_number):
            yield (kind, value), f"issues/{value}"


def _checkout(root: Path, head: str, folders: frozenset[Path]) -> _Checkout:
    listing = git.run(root, "ls-tree", "-r", "-t", "-z", "--name-only", head) or b""
    paths = os.fsdecode(listing).split("\0")[:-1]
    names = Counter(map(posixpath.basename, paths))
    memory = tuple(f"{x.relative_to(root).as_posix()}/" for x in folders if root in x.parents)
    log = git.run(root, "log", "--format=%s", f"--max-count={_MAX_COMMITS}", head, "--") or b""
    last = max(map(int, _OWN_NUMBER.findall(log)), default=0)
    margin = 200 if log.count(b"\n") >= _ENOUGH_COMMITS else 2000 if last else math.inf
    return _Checkout(
        # A bare name that several files have may mean any of them.
        frozenset(path for path in paths if names[path] < 2 and not path.startswith(memory)),
        last,
        3 * last + margin,
    )


def _commits(root: Path, _head: bytes, hashes: tuple[str, ...]) -> dict[str, str]:
    """Map each short hash that names exactly one commit to its whole hash."""
    asked = "".join([f"{name} {name}\n" for name in hashes]).encode()
    form = "--batch-check=%(objecttype) %(objectname) %(rest)"
    output = git.run(root, "cat-file", form, stdin=asked) if hashes else None
    answers = (line.split() for line in (output or b"").decode().splitlines())
    return {answer[2]: answer[1] for answer in answers if answer[0] == "commit"}
