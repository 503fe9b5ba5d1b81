"""Recognise the passages that an agent has flagged as sensitive, from their keys alone.

A key is committed, so it has only a hash of the passage's words. It finds them in any file and in
any old version, however they are wrapped, until they are changed or made private.
"""

import hashlib
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.source import Note, Value
from mkdocs_agent_memory.core.text import Text
from mkdocs_agent_memory.privacy.passages import about_the_user, without_private

SENSITIVE = "sensitive passage"
KEY = r"[0-9a-f]{2}-[1-9][0-9]{0,3}-[0-9a-f]{16}"
"""A byte that picks out the first word, the number of words, and their hash."""

# Chinese and Japanese have no spaces, so each character is a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Passage(NamedTuple):
    key: str
    line: int
    text: str
    """As it is on disk, so it may hold a secret."""


def passage_key(words: Sequence[str], salt: str) -> str:
    """Make a passage's key. With this machine's `salt`, nobody else can test a guess against it."""
    digest = hashlib.sha256(" ".join((salt, *words)).encode(errors="replace")).hexdigest()
    return f"{_byte(words[0])}-{len(words)}-{digest[:16]}"


def flagged_passages(note: Note, policy: Policy) -> Iterator[Passage]:
    """Find the flagged passages in what would be published of a file."""
    for text in public_texts(note, policy) if policy.sensitive else ():
        lengths, matches = _lengths(policy.sensitive), list(WORD.finditer(text.value))
        words = [match[0] for match in matches]
        for at, word in enumerate(words):
            for length in lengths.get(_byte(word), ()):
                keys = (passage_key(words[at : at + length], salt) for salt in ("", policy.salt))
                for key in policy.sensitive.intersection(keys):
                    start, end = matches[at].start(), matches[at : at + length][-1].end()
                    line = text.lines[text.value.count("\n", 0, start)]
                    yield Passage(key, line, text.value[start:end])


def public_texts(note: Note, policy: Policy) -> list[Text]:
    """Return each of a file's fields and its body, unmasked but without what is private."""
    description = " ".join((note.frontmatter.text("description") or "").split())
    others = dict(note.frontmatter.data)
    if description:
        others.pop("description", None)
    fields = [Text.of(description, note.frontmatter.description_line)]
    fields += map(Text.of, field_lines(others))
    sections = about_the_user(note) if policy.withholds_user else ()
    body, _ = without_private(note.body, sections)
    return [*(without_private(one, ())[0] for one in fields), body]


def field_lines(fields: Mapping[str, Value]) -> list[str]:
    """Write each key of a frontmatter with its value, on a line."""
    lines = (
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in fields.items()
        if value is not None
    )
    return [" ".join(line.split()) for line in lines]


def _byte(word: str) -> str:
    return f"{zlib.crc32(word.encode(errors='replace')) & 0xFF:02x}"


@cache
def _lengths(keys: frozenset[str]) -> dict[str, set[int]]:
    lengths = defaultdict(set)
    for key in keys:
        byte, length, _ = key.split("-")
        lengths[byte].add(int(length))
    return lengths
