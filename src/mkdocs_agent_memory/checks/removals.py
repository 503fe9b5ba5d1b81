"""Ask git which files and which names have gone from a repository. Each question has a bound."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.sources import git

MAX_COMMITS = 2000
"""Of those that delete or rename a file."""
MAX_CODE_COMMITS = 300
MAX_CODE_CHANGES = 2000
"""Changed files of source code that are compared, in all, from the newest commit back."""

_CODE = """
c cc cpp cs css dart ex exs go h hpp java js jsx kt lua mjs php pl ps1 py razor rb rs scala sh sql
svelte swift tf ts tsx vue zig
"""
CODE_ENDINGS = frozenset(_CODE.split())
_CODE_FILE = re.compile(rf"(?m)^.+\.(?:{'|'.join(sorted(CODE_ENDINGS))})$".encode())
_NOT_CODE = (":!*.md", ":!*.mdc", ":!*.txt", ":!*.rst", ":!*.log", ":!*.jsonl")
_PATTERNS = ("--no-literal-pathspecs",)
_SMALL_FILES = ("-c", "core.bigFileThreshold=200k")
_LOG = ("log", "--first-parent", "-m", "--relative", "--no-ext-diff", "--no-textconv", "--no-color")
_COMMIT = "--format=%x01%H %as"
_REMOVED_LINE = re.compile(rb"\n-(?!-- a/)([^\n]{0,400})")
_USES = "new return await import from in if not and or except raise throw extends using as is"
_NO_USE = "".join(rf"(?<!\b{word} )" for word in _USES.split())
_NAME = r"([A-Za-z_]\w{7,63}+)"
_DEFINED = re.compile(
    (
        # After a keyword or a type, as a field of its own object, or as a string.
        rf"(?:[ *&](?<=[\w>\])?*][ *&]){_NO_USE}"
        rf"|\.(?<=self\.|this\.)|[\"'`$@-]){_NAME}"
        # As an assignment's target, a key, a column, a case or a method.
        rf"|[\s{{(,]{_NAME}(?=\??:| ?:?=[^=]| +[A-Z]|\([^()\n]*\) ?[{{:])"
    ).encode()
)


class Commit(NamedTuple):
    hash: str
    day: str


class GoneFile(NamedTuple):
    commit: Commit
    new_path: str | None
    """Its last one, if it was renamed."""


def head(repository: Path) -> str | None:
    output = git.run(repository, "rev-parse", "HEAD") if git.root_of(repository) else None
    return output.decode().strip() if output else None


def gone_files(repository: Path, head: str) -> dict[str, GoneFile]:
    """The deleted and renamed files by path, less any at the top whose name another file has."""
    log = (*_LOG, _COMMIT, "-z", "--name-status", "--diff-filter=DR", f"-n{MAX_COMMITS}")
    output = git.run(repository, *log, "-M", head, "--")
    if output is None:  # a partial clone lacks the files to compare, but knows exact renames
        output = git.run(repository, *log, "-M100%", head, "--")
    gone: dict[str, GoneFile] = {}
    fields = iter(os.fsdecode(output or b"").split("\0")[:-1])
    for field in fields:  # newest first, so a later move of the new name is known already
        if "\1" in field:
            commit = Commit(*field.strip("\1\n").split())
            continue
        old, new = next(fields), next(fields) if field.strip().startswith("R") else None
        gone.setdefault(old, GoneFile(commit, gone[new].new_path if new in gone else new))
    files = git.run(repository, "ls-files", "-z") if gone else None
    names = set(map(posixpath.basename, os.fsdecode(files or b"").split("\0")))
    return {path: fate for path, fate in gone.items() if path not in names}


def ignored(repository: Path, paths: tuple[str, ...]) -> frozenset[str]:
    """The paths that git ignores, which may well exist wherever the project runs."""
    command = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
    output = git.run(repository, *command, stdin=os.fsencode("\0".join(paths)))
    return frozenset(os.fsdecode(output or b"").split("\0"))


def removed_words(repository: Path, head: str) -> dict[bytes, Commit]:
    """Each name that a removed line of code defined, with the last commit to remove one.

    A name that the code only used is a library's, and a memory may rightly go on citing it.
    """
    last: dict[bytes, Commit] = {}
    for commit, removed in reversed(list(_removed_lines(repository, head))):
        last.update(dict.fromkeys(map(b"".join, _DEFINED.findall(removed)), commit))
    return last


def absent(repository: Path, head: str, names: tuple[str, ...]) -> frozenset[str]:
    """The names that no tracked file has but a document. `head` is only there for the cache."""
    # One expression for all names is a hundred times as fast as one for each.
    search = ("grep", "-IEwoh", "--no-color", "--no-line-number", "--no-column", "-f", "-", "--")
    pattern = "|".join(names).encode()
    output = git.run(repository, *_PATTERNS, *search, *_NOT_CODE, stdin=pattern)
    # Git also fails where it finds nothing, which a search for anything tells from a real failure.
    if output is None and git.run(repository, "grep", "-q", "-e", "") is None:
        return frozenset()
    return frozenset(names) - set((output or b"").decode().split())


def _removed_lines(repository: Path, head: str) -> Iterator[tuple[Commit, bytes]]:
    """Newest first."""
    log = (*_LOG, _COMMIT, "--no-renames", "--diff-filter=DM")
    listed = git.run(repository, *log, "--name-only", f"-n{MAX_CODE_COMMITS}", head, "--") or b""
    commits, paths, left = [], set(), MAX_CODE_CHANGES
    for record in listed.split(b"\1")[1:]:
        if 0 < len(changed := _CODE_FILE.findall(record)) <= left:
            commits.append(record.split(maxsplit=1)[0])
            paths.update(changed)
            left -= len(changed)
    if not commits:
        return
    asked = b"\n".join([*commits, b"--", *sorted(paths), b""])
    output = git.run(
        repository, *_SMALL_FILES, *log, "-U0", "--no-walk=unsorted", "--stdin", stdin=asked
    )
    for record in (b"\n" + (output or b"")).split(b"\n\1")[1:]:
        commit = Commit(*record.partition(b"\n")[0].decode().split())
        yield commit, b"\n".join([b"", *dict.fromkeys(_REMOVED_LINE.findall(record))])
