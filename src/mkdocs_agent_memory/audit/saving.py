"""Write answers to the audit file."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from mkdocs_agent_memory import storage
from mkdocs_agent_memory.audit.answers import (
    REVOKE,
    SINCE_VERSION_2,
    VERSION,
    Answer,
    Answers,
    content,
    parse,
    read_answers,
    read_lines,
)
from mkdocs_agent_memory.model.wording import printable

NEW_FILE = f"""\
# The answers to `agent-memory audit`. Commit this file: it holds no secret and no hash of one.
# To take an approval back, run `agent-memory audit --revoke`. In a merge, keep both sides.
version {VERSION}
"""


def read_or_start(file: Path) -> Answers:
    """No answers where the file is missing. The first answer makes it."""
    return read_answers(file) if os.path.exists(file) else Answers()


def save(file: Path, add: Collection[Answer] = (), drop: Collection[Answer] = ()) -> None:
    """Change only these lines. The file is read anew, since another run may have added some."""
    target = Path(os.path.realpath(file))
    with storage.locked_folder(target.parent):
        lines = read_lines(file) if os.path.exists(file) else []
        parse(lines, file)
        if not any(map(content, lines)):
            lines += NEW_FILE.splitlines()
        revocations = (one._replace(verb=REVOKE[one.verb]) for one in add if one.verb in REVOKE)
        dropped = set(map(_text, (*drop, *revocations)))
        lines = [line for line in lines if content(line) not in dropped]
        known = set(map(content, lines))
        if f"version {VERSION}" not in known and any(one.verb in SINCE_VERSION_2 for one in add):
            lines.append(f"version {VERSION}")  # so that an older release asks to be upgraded
        for text, comment in {_text(answer): answer.comment for answer in add}.items():
            if text not in known:
                lines.append(f"{text}  # {printable(comment)}" if comment else text)
        data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        storage.write_whole(target, data, target.with_name(f".{target.name}.tmp"), durable=True)
        merge_as_union(file)


def _text(answer: Answer) -> str:
    return " ".join([answer.verb, *answer.keys])


def merge_as_union(file: Path) -> bool:
    """Have git keep both sides of a merge. Returns whether .gitattributes had to change."""
    target = Path(os.path.realpath(file))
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
