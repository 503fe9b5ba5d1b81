"""The manifest of one machine in a team folder. docs/storage.md describes the format.

Anyone who can push to the team's repository can write one, so every value is checked.
"""

import hashlib
import json
import os
import re
import stat
from datetime import date, datetime, timedelta
from operator import methodcaller
from pathlib import Path, PurePath
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from mkdocs_agent_memory.core.messages import UnreadableError
from mkdocs_agent_memory.core.source import Original
from mkdocs_agent_memory.core.storage import Versioned
from mkdocs_agent_memory.sources.files import decode
from mkdocs_agent_memory.sources.walk import is_image, is_left_out, is_markdown

NAME = "manifest.json"
VERSION = 1
MACHINE = re.compile(r"machine-[0-9a-f]{8}")
REMOTE = re.compile(r"[\w.-]+/[^\s@]+")

_MAX_BYTES = 64 * 1024 * 1024
_Text = Annotated[str, Meta(min_length=1)]
_Segment = Annotated[str, Meta(pattern=r"\A[^\W_][\w.-]{0,239}\Z")]


class CollectedFolder(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The copy of one memory folder."""

    origin: _Text
    """Stands for the folder's path, which only its own machine can tell from it."""
    since: datetime
    project: _Segment
    alias: _Text
    """The project's id on its own machine."""
    name: _Text
    remote: Annotated[str, Meta(pattern=rf"\A{REMOTE.pattern}\Z")] | None = None
    shared: bool = False
    """Whether `project` means the same for every author."""
    agent: _Segment
    subagent: str | None = None
    files: dict[str, Original]


class Manifest(Versioned, frozen=True):
    author: _Text
    collected: date
    choice: _Text
    """The key under which its own machine remembers the choice of projects."""
    parts: dict[_Segment, CollectedFolder]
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


def _parse(data: bytes) -> Manifest:
    text = decode(data).text
    try:
        if (version := msgspec.json.decode(text, type=Versioned).version) > VERSION:
            raise UnreadableError(
                f"its {NAME} has format version {version}, and this program reads {VERSION}. "
                "Upgrade mkdocs-agent-memory"
            )
        manifest = msgspec.json.decode(text, type=Manifest)
    except msgspec.ValidationError as error:  # less any value that it quotes, which is not masked
        raise _damaged(re.sub(r" ['\"].*['\"]", "", str(error))) from None
    except (msgspec.DecodeError, RecursionError):
        raise _damaged("it is not JSON") from None
    for part in manifest.parts.values():
        paths = (path for file, one in part.files.items() for path in (file, *one.images))
        if not all(map(is_inside, paths)):
            raise _damaged("it lists a path that is not a memory or image inside its folder")
        times = (part.since, *(one.modified for one in part.files.values()))
        if any(time.utcoffset() != timedelta() for time in times):
            raise _damaged("it has a time that is not in UTC")
    return manifest


def _damaged(how: str) -> UnreadableError:
    return UnreadableError(
        f"its {NAME} is damaged: {how}. Restore it from git, or delete the folder and collect again"
    )


def to_json(manifest: Manifest) -> str:
    data = msgspec.to_builtins(manifest, builtin_types=(datetime, date))
    data["parts"] = dict(sorted(data["parts"].items()))
    return json.dumps(data, indent=2, ensure_ascii=False, default=methodcaller("isoformat")) + "\n"
