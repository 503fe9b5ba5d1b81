"""The manifest of one machine in a team folder. docs/storage.md describes the format.

Anyone who can push to the team's repository can write one, so every value is checked.
"""

import hashlib
import json
import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast, get_args

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import DateSource, Load, Original, Problem
from mkdocs_agent_memory.sources.dates import parse_date
from mkdocs_agent_memory.sources.walk import is_image, is_left_out, is_markdown

T = TypeVar("T")

NAME = "manifest.json"
VERSION = 1
MACHINE = re.compile(r"machine-[0-9a-f]{8}")
REMOTE = re.compile(r"[\w.-]+/[^\s@]+")

_MAX_BYTES = 64 * 1024 * 1024
_SEGMENT = re.compile(r"[^\W_][\w.-]{0,239}")
_RUN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_DATE_SOURCE = re.compile("|".join(get_args(DateSource)))


@dataclass(frozen=True, slots=True)
class CollectedFolder:
    """The copy of one memory folder."""

    origin: str
    """Stands for the folder's path, which only its own machine can tell from it."""
    since: datetime
    project: str
    alias: str
    """The project's id on its own machine."""
    name: str
    remote: str | None
    shared: bool
    """Whether `project` means the same for every author."""
    agent: str
    subagent: str | None
    files: Mapping[str, Original]


@dataclass(frozen=True, slots=True)
class Manifest:
    author: str
    collected: date
    choice: str
    """The key under which its own machine remembers the choice of projects."""
    parts: Mapping[str, CollectedFolder]
    """By the name of the folder beside the manifest."""


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def is_inside(file: str) -> bool:
    """Tell whether a path stays in its folder, and in those parts of it that a build reads."""
    parts = file.split("/")
    return (
        "\0" not in file
        and PurePath(file).parts == tuple(parts)
        and not PurePath(file).anchor
        and not is_left_out(file)
        and (is_markdown(file) or is_image(file))
    )


def read(machine: Path) -> Manifest:
    try:
        status = os.lstat(machine / NAME)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_BYTES:
            raise UnreadableError(f"its {NAME} is not a plain file of at most 64 MB")
        return _parse((machine / NAME).read_bytes())
    except OSError as error:
        raise UnreadableError(f"its {NAME} cannot be read ({error.strerror})") from None


def _parse(text: bytes) -> Manifest:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise _damaged("it is not JSON") from None
    if (version := _get(data, "version", int)) > VERSION:
        raise UnreadableError(
            f"its {NAME} has format version {version}, and this program reads {VERSION}. "
            "Upgrade mkdocs-agent-memory"
        )
    parts = _get(data, "parts", dict)
    if not all(map(_SEGMENT.fullmatch, parts)):
        raise _damaged("a part's name is not that of a folder beside it")
    return Manifest(
        author=_text(data, "author"),
        collected=_moment(data, "collected").date(),
        choice=_text(data, "choice"),
        parts={name: _part(part) for name, part in parts.items()},
    )


def _part(data: object) -> CollectedFolder:
    files = _get(data, "files", dict)
    return CollectedFolder(
        origin=_text(data, "origin"),
        since=_moment(data, "since"),
        project=_text(data, "project", _SEGMENT),
        alias=_text(data, "alias"),
        name=_text(data, "name"),
        remote=_text(data, "remote", REMOTE) if _get(data, "remote", str, "") else None,
        shared=_get(data, "shared", bool, False),
        agent=_text(data, "agent", _SEGMENT),
        subagent=_get(data, "subagent", str, "") or None,
        files={_path(file): _original(facts) for file, facts in files.items()},
    )


def _original(data: object) -> Original:
    load = _get(data, "load", dict, {})
    return Original(
        checksum=_text(data, "checksum"),
        modified=_moment(data, "modified"),
        date_source=cast(DateSource, _text(data, "date_source", _DATE_SOURCE)),
        lines=tuple(map(_run, _text(data, "lines").split(","))),
        title=_get(data, "title", str, "") or None,
        index_line=_get(data, "index_line", int, 0) or None,
        load=_load(load) if load else None,
        problems=tuple(
            Problem(_get(problem, "line", int), _text(problem, "message"))
            for problem in _get(data, "problems", list, [])
        ),
        masked=tuple(
            (_get(hit, "line", int, 0) or None, _text(hit, "kind"))
            for hit in _get(data, "masked", list, [])
        ),
        passages=_get(data, "passages", int, 0),
        opted_in=_get(data, "opted_in", bool, False),
        images=tuple(map(_path, _get(data, "images", list, []))),
    )


def _load(data: object) -> Load:
    cut_line = _get(data, "cut_line", int, 0) or None
    return Load(_get(data, "lines", int, 0), _get(data, "units", int, 0), cut_line)


def _run(text: str) -> range:
    if not (match := _RUN.fullmatch(text)):
        raise _wrong("lines")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _path(file: object) -> str:
    if not (isinstance(file, str) and _is_text(file) and is_inside(file)):
        raise _damaged("it lists a path that is not a memory or image inside its folder")
    return file


def _moment(data: object, key: str) -> datetime:
    if not (moment := parse_date(_text(data, key))):
        raise _wrong(key)
    return moment


def _text(data: object, key: str, pattern: re.Pattern[str] | None = None) -> str:
    value = _get(data, key, str)
    if not value or (pattern and not pattern.fullmatch(value)):
        raise _wrong(key)
    return value


def _get(data: object, key: str, kind: type[T], default: T | None = None) -> T:
    if not isinstance(data, dict):
        raise _wrong(key)
    value: Any = data.get(key)
    if value is None and default is not None:
        return default
    if (
        type(value) is not kind
        or (isinstance(value, int) and not 0 <= value < 2**31)
        or (isinstance(value, str) and not _is_text(value))
    ):
        raise _wrong(key)
    return value


def _is_text(value: str) -> bool:
    """JSON can spell half a surrogate pair, which no page can hold."""
    return value.isascii() or value.encode(errors="replace").decode() == value


def _wrong(key: str) -> UnreadableError:
    return _damaged(f"`{key}` is missing or wrong")


def _damaged(how: str) -> UnreadableError:
    return UnreadableError(
        f"its {NAME} is damaged: {how}. Restore it from git, or delete the folder and collect again"
    )


def to_json(manifest: Manifest) -> str:
    data = {
        "version": VERSION,
        "author": manifest.author,
        "collected": manifest.collected.isoformat(),
        "choice": manifest.choice,
        "parts": {name: _part_data(part) for name, part in sorted(manifest.parts.items())},
    }
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _part_data(part: CollectedFolder) -> dict[str, object]:
    facts = _given(
        origin=part.origin,
        since=part.since.isoformat(),
        project=part.project,
        alias=part.alias,
        name=part.name,
        remote=part.remote,
        shared=part.shared,
        agent=part.agent,
        subagent=part.subagent,
    )
    return facts | {"files": {file: _file_data(one) for file, one in part.files.items()}}


def _file_data(file: Original) -> dict[str, object]:
    load = file.load
    return _given(
        checksum=file.checksum,
        modified=file.modified.isoformat(),
        date_source=file.date_source,
        lines=",".join(f"{r[0]}-{r[-1]}" if len(r) > 1 else str(r[0]) for r in file.lines),
        title=file.title,
        index_line=file.index_line,
        load=load and {"lines": load.lines, "units": load.units, "cut_line": load.cut_line},
        problems=[{"line": line, "message": message} for line, message in file.problems],
        masked=[{"line": line, "kind": kind} for line, kind in file.masked],
        passages=file.passages,
        opted_in=file.opted_in,
        images=file.images,
    )


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}
