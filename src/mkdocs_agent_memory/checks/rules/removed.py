"""Cited files and identifiers that the project's repository no longer has."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from mkdocs_agent_memory.checks import removals
from mkdocs_agent_memory.checks.content import citations
from mkdocs_agent_memory.checks.removals import Commit, GoneFile
from mkdocs_agent_memory.checks.rule import Fault, rule
from mkdocs_agent_memory.checks.subject import Subject
from mkdocs_agent_memory.model.cache import Job
from mkdocs_agent_memory.model.view import Memory

T = TypeVar("T")

_MAX_PER_MEMORY = 5
_MAX_NAMES = 2000
"""Those that are looked for in one repository's files."""
_OWN_DOCUMENT = re.compile(r".+[-_].+\.md")


@rule(
    "stale-path",
    "warning",
    title="Stale paths",
    reason="Git shows that a file which the memory cites was deleted or renamed.",
    fix="Update the path, and check that what the memory says of the file still holds.",
)
def stale_path(subject: Subject) -> Iterator[Fault]:
    repositories = subject.derived(_by_repository)
    histories = subject.cache.map(removals.gone_files, list(repositories), _side_by_side)
    for ((repository, _), memories), gone in zip(repositories.items(), histories, strict=True):
        found = [
            pair
            for memory in memories
            if gone
            for pair in _stale(subject, memory, repository, gone)
        ]
        ignored = removals.ignored(repository, tuple(path for path, _ in found)) if found else ()
        yield from (fault for path, fault in found if path not in ignored)


def _stale(
    subject: Subject, memory: Memory, repository: Path, gone: Mapping[str, GoneFile]
) -> list[tuple[str, Fault]]:
    """Each with its path in the repository, in the order of the text."""
    text, summary = memory.body.text, f"{memory.title}. {memory.description}"
    found = []
    for written in sorted(subject.cache.call(citations.cited_paths, text.value)):
        path = _relative(written, repository)
        is_code = path.rpartition(".")[2] in removals.CODE_ENDINGS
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
    for at, removed in zip(
        asked, cache.map(removals.removed_words, asked, _side_by_side), strict=True
    ):
        names = sorted({n for own in cited[at].values() for n in own if n.encode() in removed})
        gone = cache.call(removals.absent, *at, tuple(names[:_MAX_NAMES])) if names else frozenset()
        for memory, own in cited[at].items():
            commits = {name: removed[name.encode()] for name in sorted(own & gone)}
            yield from _removed(subject, memory, commits)


def _removed(subject: Subject, memory: Memory, commits: Mapping[str, Commit]) -> Iterator[Fault]:
    """A fault for each line that cites a removed name."""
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
    """The memories by repository and commit, less those that are kept for the record."""
    known: dict[str, Path] = {}
    for folder in sorted(subject.judgement.folders, key=lambda s: s.source.info.inferred):
        info = folder.source.info
        if info.repository and (subject.sees_machine or not info.inferred):
            known.setdefault(folder.shown.project, info.repository)
    memories = defaultdict(list)
    for memory in subject.view.files.values():
        if (repository := known.get(memory.folder.project)) and not memory.status:
            memories[repository].append(memory)
    return {(at, head): own for at, own in memories.items() if (head := removals.head(at))}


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
