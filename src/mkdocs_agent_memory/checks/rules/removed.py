"""Report cited files and names that git shows to be gone. Each question to git has a bound."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from mkdocs_agent_memory.checks import citations
from mkdocs_agent_memory.checks.rule import Fault, Subject, rule
from mkdocs_agent_memory.core.cache import Job
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.sources import git

_MAX_COMMITS = 2000
"""How many of the commits that delete or rename a file are read."""
_MAX_CODE_COMMITS = 300
_MAX_CODE_CHANGES = 2000
"""Changed files of source code that are compared, in all, from the newest commit back."""

_CODE = """
c cc cpp cs css dart ex exs go h hpp java js jsx kt lua mjs php pl ps1 py razor rb rs scala sh sql
svelte swift tf ts tsx vue zig
"""
_CODE_ENDINGS = frozenset(_CODE.split())
_CODE_FILE = re.compile(rf"(?m)^.+\.(?:{'|'.join(sorted(_CODE_ENDINGS))})$".encode())
_NOT_CODE = (":!*.md", ":!*.mdc", ":!*.txt", ":!*.rst", ":!*.log", ":!*.jsonl")
_PATTERNS = "--no-literal-pathspecs"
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

T = TypeVar("T")

_MAX_PER_MEMORY = 5
_MAX_NAMES = 2000
"""How many names are looked for in one repository's files."""
_OWN_DOCUMENT = re.compile(r".+[-_].+\.md")


class _Commit(NamedTuple):
    hash: str
    day: str


class _GoneFile(NamedTuple):
    commit: _Commit
    new_path: str | None
    """Its last one, if it was renamed."""


@rule(
    "stale-path",
    "warning",
    title="Stale paths",
    reason="Git shows that a file which the memory cites was deleted or renamed.",
    fix="Update the path, and check that what the memory says of the file still holds.",
)
def stale_path(subject: Subject) -> Iterator[Fault]:
    repositories = subject.derived(_by_repository)
    histories = subject.cache.map(_gone_files, list(repositories), _side_by_side)
    for ((repository, _), memories), gone in zip(repositories.items(), histories, strict=True):
        if not gone:
            continue
        found = [pair for one in memories for pair in _path_faults(subject, one, repository, gone)]
        ignored = _ignored_paths(repository, tuple(path for path, _ in found)) if found else ()
        yield from (fault for path, fault in found if path not in ignored)


@rule(
    "removed-identifier",
    "info",
    title="Removed identifiers",
    reason="Git shows that a name which the memory cites was taken out of the code.",
    fix="Find what replaced it, and check that what the memory says of it still holds.",
)
def removed_identifier(subject: Subject) -> Iterator[Fault]:
    cache = subject.cache
    cited = {
        at: {memory: cache.call(citations.cited_names, memory.body.text.value) for memory in own}
        for at, own in subject.derived(_by_repository).items()
    }
    asked = [at for at, names in cited.items() if any(names.values())]
    for at, removed in zip(asked, cache.map(_removed_names, asked, _side_by_side), strict=True):
        names = sorted({n for own in cited[at].values() for n in own if n.encode() in removed})
        gone = cache.call(_absent_names, *at, tuple(names[:_MAX_NAMES])) if names else frozenset()
        for memory, own in cited[at].items():
            commits = {name: removed[name.encode()] for name in sorted(own & gone)}
            yield from _name_faults(subject, memory, commits)


def _head_commit(repository: Path) -> str | None:
    output = git.run(repository, "rev-parse", "HEAD") if git.root_of(repository) else None
    return output.decode().strip() if output else None


def _gone_files(repository: Path, head: str) -> dict[str, _GoneFile]:
    """Find the deleted and renamed files, less any at the top whose name another file has."""
    log = (*_LOG, _COMMIT, "-z", "--name-status", "--diff-filter=DR", f"-n{_MAX_COMMITS}")
    output = git.run(repository, *log, "-M", head, "--")
    if output is None:  # a partial clone lacks the files to compare, but knows exact renames
        output = git.run(repository, *log, "-M100%", head, "--")
    gone: dict[str, _GoneFile] = {}
    fields = iter(os.fsdecode(output or b"").split("\0")[:-1])
    for field in fields:  # newest first, so a later move of the new name is known already
        if "\1" in field:
            commit = _Commit(*field.strip("\1\n").split())
            continue
        old, new = next(fields), next(fields) if field.strip().startswith("R") else None
        gone.setdefault(old, _GoneFile(commit, gone[new].new_path if new in gone else new))
    files = git.run(repository, "ls-files", "-z") if gone else None
    names = set(map(posixpath.basename, os.fsdecode(files or b"").split("\0")))
    return {path: fate for path, fate in gone.items() if path not in names}


def _ignored_paths(repository: Path, paths: tuple[str, ...]) -> frozenset[str]:
    """Return the paths that git ignores, which may well exist wherever the project runs."""
    command = (_PATTERNS, "check-ignore", "-z", "--stdin")
    output = git.run(repository, *command, stdin=os.fsencode("\0".join(paths)))
    return frozenset(os.fsdecode(output or b"").split("\0"))


def _removed_names(repository: Path, head: str) -> dict[bytes, _Commit]:
    """Map each name that a removed line of code defined to the last commit that removed one.

    A name that the code only used is a library's, and a memory may rightly go on citing it.
    """
    last: dict[bytes, _Commit] = {}
    for commit, removed in reversed(list(_removed_lines(repository, head))):
        last.update(dict.fromkeys(map(b"".join, _DEFINED.findall(removed)), commit))
    return last


def _absent_names(repository: Path, head: str, names: tuple[str, ...]) -> frozenset[str]:
    """Return the names that no tracked file has but a document. `head` is for the cache's key."""
    # One expression for all names is a hundred times as fast as one for each.
    search = ("grep", "-IEwoh", "--no-color", "--no-line-number", "--no-column", "-f", "-", "--")
    pattern = "|".join(names).encode()
    output = git.run(repository, _PATTERNS, *search, *_NOT_CODE, stdin=pattern)
    # Git also fails where it finds nothing, which a search for anything tells from a real failure.
    if output is None and git.run(repository, "grep", "-q", "-e", "") is None:
        return frozenset()
    return frozenset(names) - set((output or b"").decode().split())


def _removed_lines(repository: Path, head: str) -> Iterator[tuple[_Commit, bytes]]:
    """Yield each commit with the lines of code that it removed, newest first."""
    log = (*_LOG, _COMMIT, "--no-renames", "--diff-filter=DM")
    listed = git.run(repository, *log, "--name-only", f"-n{_MAX_CODE_COMMITS}", head, "--") or b""
    commits, paths, left = [], set(), _MAX_CODE_CHANGES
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
        commit = _Commit(*record.partition(b"\n")[0].decode().split())
        yield commit, b"\n".join([b"", *dict.fromkeys(_REMOVED_LINE.findall(record))])


def _path_faults(
    subject: Subject, memory: Memory, repository: Path, gone: Mapping[str, _GoneFile]
) -> list[tuple[str, Fault]]:
    """List a memory's stale citations in the text's order, each with its repository path."""
    text, summary = memory.body.text, f"{memory.title}. {memory.description}"
    found = []
    for written in sorted(subject.cache.call(citations.cited_paths, text.value)):
        path = _relative(written, repository)
        is_code = path.rpartition(".")[2] in _CODE_ENDINGS
        # A bare `config.ini` or `image.png` may be any machine's.
        is_own = path in gone and ("/" in written or is_code or _OWN_DOCUMENT.fullmatch(path))
        if not is_own or os.path.lexists(repository / path):
            continue
        if subject.view.published and _is_memory(subject, repository / path):
            continue
        commit, new = gone[path]
        message = f"{subject.quote(written)} was {_fate(subject, repository, new)}."
        for line in citations.lines_with_path(text.value, summary, written, is_code=is_code):
            found.append((path, Fault(memory, text.lines[line], message, commit=commit.hash)))
    return sorted(found, key=lambda pair: pair[1].line)


def _name_faults(
    subject: Subject, memory: Memory, commits: Mapping[str, _Commit]
) -> Iterator[Fault]:
    """Yield a fault for each line that cites a removed name."""
    text = memory.body.text
    by_line = defaultdict(list)
    for name in commits:
        if (line := citations.line_with_name(text.value, name)) is not None:
            by_line[text.lines[line]].append(name)
    for line, (first, *others) in sorted(by_line.items())[:_MAX_PER_MEMORY]:
        commit = commits[first]
        message = (
            f"Commit {commit.hash[:7]} of {commit.day} took {subject.quote(first)} out of the code."
        )
        if others:
            message += f" Also gone: {', '.join(map(subject.quote, others[:_MAX_PER_MEMORY]))}."
        yield Fault(memory, line, message, commit=commit.hash)


def _side_by_side(ask: Callable[..., T], jobs: Sequence[Job]) -> list[T]:
    """Run the jobs in threads, which is enough since the work is git's."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda job: ask(*job), jobs))


def _by_repository(subject: Subject) -> dict[tuple[Path, str], list[Memory]]:
    """Group the memories by repository and commit, less those that are kept for the record."""
    known: dict[str, Path] = {}
    for folder in sorted(subject.judgement.folders, key=lambda s: s.source.info.inferred):
        info = folder.source.info
        if info.repository and (subject.sees_machine or not info.inferred):
            known.setdefault(folder.shown.project, info.repository)
    memories = defaultdict(list)
    for memory in subject.view.files.values():
        if (repository := known.get(memory.folder.project)) and not memory.status:
            memories[repository].append(memory)
    return {(at, head): own for at, own in memories.items() if (head := _head_commit(at))}


def _relative(written: str, repository: Path) -> str:
    if written.startswith("~/"):
        written = Path.home().as_posix() + written[1:]
    return written.removeprefix(f"{repository.as_posix()}/").removeprefix("./")


def _fate(subject: Subject, repository: Path, new: str | None) -> str:
    if not new:
        return "deleted"
    if subject.view.published and _is_memory(subject, repository / new):
        return "renamed"
    return f"renamed to {subject.quote(new)}"


def _is_memory(subject: Subject, path: Path) -> bool:
    """Tell whether a path is, or was, that of a file that may be withheld."""
    is_local = path.name.lower() == "claude.local.md" or "agent-memory-local" in path.parts
    return is_local or not subject.derived(_memory_folders).isdisjoint(path.parents)


def _memory_folders(subject: Subject) -> frozenset[Path]:
    return frozenset(folder.source.path for folder in subject.judgement.folders)
