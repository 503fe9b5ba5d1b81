"""Cited files that the project's repository no longer has."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.sources import git

MAX_COMMITS = 2000
"""Of those that delete or rename a file."""

_WORD = re.compile(r"[\w.@+~/-]+")
_KNOWS_ALREADY = re.compile(
    r"\b(?:deleted|removed|renamed|moved|replaced|formerly|no longer|used to)\b", re.IGNORECASE
)


@rule(
    "stale-path",
    "warning",
    title="Stale paths",
    reason="Git shows that a file which the memory cites was deleted or renamed.",
    fix="Update the path, and check that what the memory says of the file still holds.",
)
def stale_path(subject: Subject) -> Iterator[Fault]:
    for repository, memories in _by_repository(subject).items():
        head = git.run(repository, "rev-parse", "HEAD") if git.root_of(repository) else None
        if not head:
            continue
        gone, names = subject.cache.call(_history, repository, head.decode().strip())
        for memory in memories if gone else ():
            for written, number in subject.cache.call(_cited, memory.body.text.value):
                path = _relative(written, repository)
                # A bare name may well mean a file of that name in another folder.
                if path not in gone or path in names or os.path.lexists(repository / path):
                    continue
                if subject.view.published and _is_memory(subject, repository / path):
                    continue
                fate = _fate(subject, repository, gone[path])
                line = memory.body.text.lines[number]
                yield Fault(memory, line, f"{subject.quote(written)} was {fate}.")


def _by_repository(subject: Subject) -> dict[Path, list[Memory]]:
    known: dict[str, Path] = {}
    for folder in sorted(subject.judgement.folders, key=lambda s: s.source.info.inferred):
        info = folder.source.info
        if info.repository and (subject.sees_machine or not info.inferred):
            known.setdefault(folder.shown.project, info.repository)
    memories = defaultdict(list)
    for memory in subject.view.files.values():
        if repository := known.get(memory.folder.project):
            memories[repository].append(memory)
    return memories


def _history(repository: Path, head: str) -> tuple[dict[str, str | None], frozenset[str]]:
    """Each path that went away, with its last name if any; and the names of today's files."""
    # A partial clone would fetch files to compare them. There, only exact renames are found.
    log = ("-c", "protocol.allow=never", "log", "-z", "--name-status", "--format=", "--relative")
    scope = ("--diff-filter=DR", "--first-parent", "-m", f"--max-count={MAX_COMMITS}", head)
    output = git.run(repository, *log, "-M", *scope, "--")
    if output is None:
        output = git.run(repository, *log, "-M100%", *scope, "--")
    fields = iter(os.fsdecode(output or b"").split("\0"))
    gone: dict[str, str | None] = {}
    for status in fields:  # newest first, so a later move of the new name is known already
        old = next(fields, "")
        new = next(fields, "") if status.strip().startswith("R") else None
        gone.setdefault(old, new and gone.get(new, new))
    gone.pop("", None)
    files = git.run(repository, "ls-files", "-z") if gone else None
    return gone, frozenset(map(posixpath.basename, os.fsdecode(files or b"").split("\0")))


def _cited(text: str) -> list[tuple[str, int]]:
    """What looks like a path, with its line, unless that line already tells of a removal."""
    cited = []
    for number, line in enumerate(text.split("\n")):
        words = (word.rstrip(".") for word in _WORD.findall(line))
        paths = [word for word in words if "." in word or "/" in word]
        if paths and not _KNOWS_ALREADY.search(_WORD.sub(_unless_path, line)):
            cited += [(path, number) for path in paths]
    return cited


def _unless_path(word: re.Match[str]) -> str:
    return "" if "/" in word[0] or "." in word[0].rstrip(".") else word[0]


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
    """Whether it is, or was, a file that may be withheld."""
    is_local = path.name.lower() == "claude.local.md" or "agent-memory-local" in path.parts
    return is_local or not subject.derived(_memory_folders).isdisjoint(path.parents)


def _memory_folders(subject: Subject) -> frozenset[Path]:
    return frozenset(folder.source.path for folder in subject.judgement.folders)
