"""Read and write the audit file, one answer to a line. docs/storage.md describes the format.

Neither order nor repetition means anything, so keeping both sides is always the right merge.
"""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory.core import storage
from mkdocs_agent_memory.core.messages import UserError, printable
from mkdocs_agent_memory.privacy import sensitive
from mkdocs_agent_memory.sources.walk import real

_VERSION = 2

APPROVE_VALUE = "approve value"
APPROVE_DOMAIN = "approve domain"
APPROVE_RANGE = "approve range"
MASK = "mask places"
HOLD = "hold passage"
PUBLISH = "publish folder"
WITHHOLD = "withhold folder"
PUBLISH_PROJECT = "publish project"
WITHHOLD_PROJECT = "withhold project"
"""Version 1's answers, which know a project by its path and not by its owner."""
REVOKE = {
    APPROVE_VALUE: "revoke value",
    APPROVE_DOMAIN: "revoke domain",
    APPROVE_RANGE: "revoke range",
}
"""For each approval, the line that cancels it. A merge can bring back a line that was deleted."""
_SINCE_VERSION_2 = (PUBLISH, WITHHOLD, HOLD, *REVOKE.values())

_IDS = r"[0-9a-f]{12}(?: [0-9a-f]{12})*"
_KEYS = {
    APPROVE_VALUE: r"[0-9a-f]{32}",
    APPROVE_DOMAIN: r"[\w-]+(?:\.[\w-]+)+",
    APPROVE_RANGE: r"[0-9a-f.:]+/[0-9]{1,3}",
    MASK: _IDS,
    HOLD: sensitive.KEY,
    PUBLISH: _IDS,
    WITHHOLD: _IDS,
    PUBLISH_PROJECT: _IDS,
    WITHHOLD_PROJECT: _IDS,
}
_KEYS |= {revoke: _KEYS[approve] for approve, revoke in REVOKE.items()}
_VERSION_LINE = re.compile(r"version ([1-9][0-9]{0,8})")
_CONFLICT = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")

NEW_FILE = f"""\
# The answers to `agent-memory audit`. Commit this file: it holds no secret and no hash of one.
# To take an approval back, run `agent-memory audit --revoke`. In a merge, keep both sides.
version {_VERSION}
"""


class Answer(NamedTuple):
    verb: str
    keys: tuple[str, ...]
    comment: str = ""
    """Written beside it for people, and never read back."""
    line: int = 0
    """In the file, counted from 1. It is 0 until the answer is saved."""


class Answers:
    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self.all = tuple(answers)
        self._by_key: dict[tuple[str, str], list[Answer]] = {}
        for answer in self.all:
            for key in answer.keys:
                self._by_key.setdefault((answer.verb, key), []).append(answer)

    def find(self, verb: str, keys: Iterable[str]) -> list[Answer]:
        """List the answers with that verb that have one of the keys."""
        return [answer for key in keys for answer in self._by_key.get((verb, key), ())]

    def approved(self) -> frozenset[str]:
        """Return the keys of the values, domains and ranges that are approved and not revoked."""
        return frozenset(key for verb, key in self._by_key if verb in REVOKE) - self.revoked()

    def held(self) -> frozenset[str]:
        """Return the keys of the passages that an agent has flagged."""
        return frozenset(key for verb, key in self._by_key if verb == HOLD)

    def revoked(self) -> frozenset[str]:
        return frozenset(key for verb, key in self._by_key if verb in REVOKE.values())


def make_id(*facts: object) -> str:
    """Make the key of a place or a project. It is stored, so the same facts must always give it."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


def read_answers(file: Path) -> Answers:
    return Answers(_parse(_read_lines(file), file))


def read_or_start(file: Path) -> Answers:
    """Read the answers, or return none if the file is missing. The first answer makes it."""
    return read_answers(file) if os.path.exists(file) else Answers()


def save(file: Path, add: Collection[Answer] = (), drop: Collection[Answer] = ()) -> None:
    """Change only these lines. The file is read anew, since another run may have added some."""
    target = real(file)
    with storage.locked_folder(target.parent):
        lines = _read_lines(file) if os.path.exists(file) else []
        _parse(lines, file)
        if not any(map(_content, lines)):
            lines += NEW_FILE.splitlines()
        revocations = (one._replace(verb=REVOKE[one.verb]) for one in add if one.verb in REVOKE)
        dropped = set(map(_line_of, (*drop, *revocations)))
        lines = [line for line in lines if _content(line) not in dropped]
        known = set(map(_content, lines))
        if f"version {_VERSION}" not in known and any(one.verb in _SINCE_VERSION_2 for one in add):
            lines.append(f"version {_VERSION}")  # so that an older release asks to be upgraded
        for text, comment in {_line_of(answer): answer.comment for answer in add}.items():
            if text not in known:
                lines.append(f"{text}  # {printable(comment)}" if comment else text)
        data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        storage.write_whole(target, data, target.with_name(f".{target.name}.tmp"), durable=True)
        merge_as_union(file)


def merge_as_union(file: Path) -> bool:
    """Have git keep both sides of a merge. Return whether .gitattributes had to change."""
    target = real(file)
    attributes = target.with_name(".gitattributes")
    # `?` stands for any byte that a pattern would need quotes or a backslash for.
    name = re.sub(rb"[^\w.-]", b"?", os.fsencode(target.name))
    line = b"/" + name + b" merge=union"
    before = attributes.read_bytes() if attributes.exists() else b""
    if line in before.splitlines():
        return False
    with attributes.open("ab") as stream:
        stream.write((b"" if before[-1:] in (b"", b"\n") else b"\n") + line + b"\n")
    return True


def _read_lines(file: Path) -> list[str]:
    try:
        text = file.read_text(encoding="utf-8")
    except FileNotFoundError:
        raise UserError(
            f"The audit file {file} is missing, and with it every answer. "
            "Restore it from git, or run `agent-memory audit` to start a new one."
        ) from None
    except OSError as error:
        raise UserError(f"The audit file {file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise _damaged(file, "it is not UTF-8 text") from None
    # A merge can move a byte order mark to the start of any line.
    return text.replace("\ufeff", "").removesuffix("\n").split("\n") if text else []


def _parse(lines: Iterable[str], file: Path) -> list[Answer]:
    """Parse the answers. An error never quotes a line, since a secret may be pasted in it."""
    said = {number: text for number, line in enumerate(lines, 1) if (text := _content(line))}
    versions = {n: int(m[1]) for n, text in said.items() if (m := _VERSION_LINE.fullmatch(text))}
    if (version := max(versions.values(), default=0)) > _VERSION:
        raise UserError(
            f"The audit file {file} has format version {version}, and this program reads "
            f"{_VERSION}. Upgrade mkdocs-agent-memory."
        )
    answers = [
        _answer(text, number, file) for number, text in said.items() if number not in versions
    ]
    if answers and not versions:
        raise _damaged(file, "its `version` line is missing")
    return answers


def _content(line: str) -> str:
    """Return the line without its comment, with one space between its words."""
    return " ".join(line.partition("#")[0].split())


def _answer(text: str, number: int, file: Path) -> Answer:
    if text.startswith(_CONFLICT):
        raise UserError(
            f"The audit file {file} has a merge conflict on line {number}. "
            "Keep both sides, and delete the markers."
        )
    words = text.split(" ")
    verb, keys = " ".join(words[:2]), words[2:]
    if verb not in _KEYS or not re.fullmatch(_KEYS[verb], " ".join(keys)):
        raise _damaged(file, f"line {number} is not an answer")
    return Answer(verb, tuple(keys), line=number)


def _damaged(file: Path, how: str) -> UserError:
    return UserError(f"The audit file {file} is damaged: {how}. Restore it from git.")


def _line_of(answer: Answer) -> str:
    return " ".join([answer.verb, *answer.keys])
