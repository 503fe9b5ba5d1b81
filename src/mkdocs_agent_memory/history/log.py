"""Read from git what happened to the files of memory folders. None of it is safe to show."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.history.changes import Basis, Kind
from mkdocs_agent_memory.history.repository import Repository, blobs, locate
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.dates import from_timestamp
from mkdocs_agent_memory.sources.files import decode

MAX_COMMITS = 2000
_MORE_THAN_STOCK = 60
"""Two texts that share this many different words have more in common than a template."""
_HEADING = re.compile(r"^#+ .*", re.MULTILINE)
_END_OF_OPENING = re.compile(r"\n\s*\n|\n[*_]*(?:Why|How to apply)\b|\n\*\*[^*\n]+\*\*")


class Version(NamedTuple):
    prefix: str
    file: str
    blob: str

    @property
    def place(self) -> tuple[str, str]:
        return self.prefix, self.file


class Event(NamedTuple):
    commit: int
    """Counted from 1, newest first. 0 is the disk."""
    when: datetime
    basis: Basis
    author: str | None
    old: Version | None
    new: Version | None
    hash: str = ""

    @property
    def version(self) -> Version:
        """Return the version after the event, or for a deletion the one before it."""
        version = self.new or self.old
        assert version
        return version

    @property
    def kind(self) -> Kind:
        if not self.new:
            return "deleted"
        if not self.old:
            return "changed" if self.basis == "date" else "added"
        return "changed" if self.old.place == self.new.place else "renamed"


class Log(NamedTuple):
    events: list[Event]
    """Newest first, and never a parent before its child."""
    is_cut: bool


class _Commit(NamedTuple):
    number: int
    seconds: int
    author: str | None
    basis: Basis
    first: frozenset[str]
    """The folders whose record starts here, so that their files are not new."""
    times: dict[str, int]
    hash: str = ""


def versions(events: Iterable[Event]) -> list[Version]:
    """List the version after each event, and the one before it."""
    return [version for event in events for version in (event.new, event.old) if version]


def read_log(repository: Repository) -> Log | None:
    """Read the events in the memory folders. A merge counts only for files unlike all parents."""
    output = repository.git(
        *("log", "-z", "--raw", "-c", "--combined-all-paths", "--no-abbrev", "-M", "-l1000"),
        *("--date-order", "--no-color", "--encoding=UTF-8", f"--max-count={MAX_COMMITS}"),
        f"--format=/%H/%at/%P/{'%aN' if repository.root else '%s'}",
        *(repository.head, "--", *repository.scope()),
    )
    if output is None:
        return None
    prefixes = frozenset(repository.prefixes)
    fields = iter(os.fsdecode(output).split("\0"))
    events = []
    commit = _Commit(0, 0, None, "git", frozenset(), {})
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith("/"):
            commit = _commit(repository, commit.number + 1, field)
        elif field.startswith(":"):
            old, new = _sides(field, fields, prefixes)
            if old != new:  # else neither is memory, or only the mode changed
                events.append(_event(commit, old, new))
    return Log(list(_without_false_renames(repository, events)), commit.number == MAX_COMMITS)


def _is_same_memory(old: bytes, new: bytes) -> bool:
    """Tell whether two texts share many words or most of their opening, or one is unreadable."""
    try:
        (old_opening, old_words), (new_opening, new_words) = _words(old), _words(new)
    except UnreadableError:
        return True
    shared, shorter = len(old_opening & new_opening), min(len(old_opening), len(new_opening))
    return not shorter or 2 * shared > shorter or len(old_words & new_words) >= _MORE_THAN_STOCK


def _words(data: bytes) -> tuple[set[str], set[str]]:
    """Return the words of the description and first paragraph, and those of the whole body."""
    fields, body = frontmatter.split(decode(data).text)
    paragraph = _END_OF_OPENING.split(_HEADING.sub("", body.value).strip(), maxsplit=1)[0]
    opening = f"{fields.text('description') or ''} {paragraph}"
    return _word_set(opening), _word_set(body.value)


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _without_false_renames(repository: Repository, events: list[Event]) -> Iterator[Event]:
    """Split a rename that git saw only because two short memories have the same stock lines."""
    doubtful = {
        event: (event.old.blob, event.new.blob)
        for event in events
        if event.old and event.new and event.kind == "renamed" and event.old.blob != event.new.blob
    }
    texts = blobs(repository, tuple(dict.fromkeys(chain(*doubtful.values()))))
    for event in events:
        sides = [texts[blob] for blob in doubtful.get(event, ()) if blob in texts]
        if len(sides) == 2 and not _is_same_memory(*sides):
            yield from (event._replace(old=None), event._replace(new=None))
        else:
            yield event


def _commit(repository: Repository, number: int, header: str) -> _Commit:
    _, hash_, stamp, parents, rest = header.split("/", 4)
    seconds = int(stamp) if stamp.isdigit() else 0
    if repository.root:
        first = frozenset(repository.prefixes if repository.is_shallow and not parents else ())
        author = os.fsencode(rest).decode(errors="replace")  # UTF-8, whatever the locale
        return _Commit(number, seconds, author, "git", first, {}, hash_)
    try:
        message = json.loads(rest)
        first, times = frozenset(message["first"]), dict(message["times"])
    except (ValueError, KeyError, TypeError):  # a commit that the user made there
        first, times = frozenset(), {}
    return _Commit(number, seconds, None, "snapshot", first, times)


def _sides(
    header: str, fields: Iterator[str], prefixes: frozenset[str]
) -> tuple[Version | None, Version | None]:
    """Parse a raw diff line into the old and the new version, taking its paths from `fields`.

    The line is `:mode mode blob blob status`, with a colon, a mode and a blob for each parent.
    """
    *words, status = header.lstrip(":").split()
    modes, ids = words[: len(words) // 2], words[len(words) // 2 :]
    names = len(modes) if len(modes) > 2 or status[0] in "RC" else 1
    paths = [next(fields, "") for _ in range(names)]

    def version(at: int) -> Version | None:
        place = locate(paths[at], prefixes) if modes[at].startswith("100") else None
        return Version(*place, ids[at]) if place else None

    return version(0), version(-1)


def _event(commit: _Commit, old: Version | None, new: Version | None) -> Event:
    seconds = commit.times.get(new.prefix + new.file, commit.seconds) if new else commit.seconds
    when = from_timestamp(seconds)
    if new and not old and new.prefix in commit.first:
        return Event(commit.number, when, "date", None, None, new)
    return Event(commit.number, when, commit.basis, commit.author, old, new, commit.hash)
