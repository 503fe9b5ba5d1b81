"""Read a frontmatter block key by key, so that a fault in one line costs no other."""

import re
from typing import NamedTuple

from mkdocs_agent_memory.core.source import Problem
from mkdocs_agent_memory.sources.yaml_values import (
    MAX_DEPTH,
    TEXT_KEYS,
    Pair,
    YamlNode,
    as_mapping,
    as_text,
    is_comment,
    read_value,
)

KNOWN_KEYS = TEXT_KEYS | {
    *("private", "publish", "type", "metadata", "modified", "node_type", "originsessionid", "tags")
}
"""Taken for keys even where they are badly indented or lack the space after the colon."""

ITEM = re.compile(r"-(?:[ \t]+|$)")
_KEY = re.compile(
    r"""(\w[\w-]{0,127}+ | "(?:[^"\\]|\\.){0,512}+" | '(?:[^']|''){0,512}+'
        | (?!-\s)[^\s\[\]{},\#&*!|>'"%@`].{0,127}?) [ \t]{0,16}+ : (?:[ \t]+|$)""",
    re.VERBOSE,
)
_TIGHT_KEY = re.compile(rf"({'|'.join(sorted(KNOWN_KEYS))}):(?!\s|$)", re.IGNORECASE)
_NAMEABLE = re.compile(r"[\w.-]{1,32}")

Line = tuple[int, str]
"""The number in the file, and the text."""


class _KeyValue(NamedTuple):
    number: int
    indent: int
    key: str
    first: str
    rest: list[Line]


def match_key(content: str) -> re.Match[str] | None:
    return _TIGHT_KEY.match(content) or _KEY.match(content)


class YamlBlock:
    def __init__(self, lines: list[Line]) -> None:
        self.problems: list[Problem] = []
        self.strays: list[Line] = []
        self.read_keys: set[tuple[int, str]] = set()
        """Line and lower-case name of each key read at the top level or under `metadata`."""
        self.pairs = self._mapping(lines, 0, is_own=True)

    def _mapping(self, lines: list[Line], depth: int, is_own: bool) -> list[Pair]:
        pairs: list[Pair] = []
        seen: set[str] = set()
        for entry in self._entries(lines):
            key = entry.key
            if key[0] in "\"'":
                key = read_value("", key, [])[0].text or ""
            if key in seen:
                self.problems.append(Problem(entry.number, f"{_named(key)} is given twice"))
            seen.add(key)
            node = self._value(entry, key, depth)
            # A flag's value is spoiled by any stray line that is indented under it.
            if is_own and not (entry.first and entry.rest and _runs_on(entry)):
                self.read_keys.add((entry.number, key.lower()))
            if not depth and entry.first and key.lower() == "metadata":
                self.read_keys.update((entry.number, pair.key.lower()) for pair in node.pairs)
            pairs.append(Pair(key, node))
        return pairs

    def _entries(self, lines: list[Line]) -> list[_KeyValue]:
        entries: list[_KeyValue] = []
        entry: _KeyValue | None = None
        for line in lines:
            number, text = line
            content = text.lstrip(" \t")
            indent = len(text) - len(content)
            if entry and (not content or (indent > entry.indent and _continues(entry, content))):
                entry.rest.append(line)
            elif not content or content[0] == "#":
                continue
            elif match := match_key(content):
                entry = _KeyValue(
                    number, indent, match[1], content[match.end() :].rstrip(" \t"), []
                )
                entries.append(entry)
                if indent != entries[0].indent or text[0] == "\t":
                    self.problems.append(Problem(number, f"{_named(match[1])} is badly indented"))
                elif match.re is _TIGHT_KEY:
                    message = f"{_named(match[1])} needs a space after its colon"
                    self.problems.append(Problem(number, message))
            elif entry and _continues_unindented(entry, content):
                entry.rest.append(line)
            else:
                self._stray(line)
        return entries

    def _value(self, entry: _KeyValue, key: str, depth: int) -> YamlNode:
        first, rest, folded = entry.first, entry.rest, key.lower()
        if rest and _is_open(entry):
            start = next((i for i, line in enumerate(rest) if _has_content(line[1])), None)
            if start is not None:
                content = rest[start][1].lstrip(" \t")
                is_list = ITEM.match(content)
                if is_list or (folded not in TEXT_KEYS and match_key(content)):
                    return self._collection(entry, key, bool(is_list), depth + 1)
                first, rest = content.rstrip(" \t"), rest[start + 1 :]
            else:
                rest = []
        if rest and not first.startswith(("|", ">", '"', "'")):
            rest = [line for line in rest if not is_comment(line[1].strip())]
        texts = [_dedent(text, entry.indent) for _, text in rest] if rest else []
        node, is_strict = read_value(folded, first, texts, depth)
        if not is_strict:
            message = f"strict YAML rejects, cuts or misreads the value of {_named(key)}; quote it"
            self.problems.append(Problem(entry.number, message))
        return node

    def _collection(self, entry: _KeyValue, key: str, is_list: bool, depth: int) -> YamlNode:
        if depth > MAX_DEPTH:
            message = f"{_named(key)} is nested more than {MAX_DEPTH} deep, and is kept as text"
            self.problems.append(Problem(entry.number, message))
            return as_text([text for _, text in entry.rest])
        if is_list:
            return YamlNode(
                [self._value(item, key, depth).value for item in self._items(entry.rest)]
            )
        is_own = depth == 1 and key.lower() == "metadata"
        return as_mapping(self._mapping(entry.rest, depth, is_own))

    def _items(self, lines: list[Line]) -> list[_KeyValue]:
        items: list[_KeyValue] = []
        for line in lines:
            number, text = line
            content = text.lstrip(" \t")
            indent = len(text) - len(content)
            if items and (not content or indent > items[-1].indent):
                items[-1].rest.append(line)
            elif dash := ITEM.match(content):
                first = content[dash.end() :].rstrip(" \t")
                if ITEM.match(first) or _KEY.match(first):
                    inner = (number, " " * (indent + dash.end()) + first)
                    items.append(_KeyValue(number, indent, "", "", [inner]))
                else:
                    items.append(_KeyValue(number, indent, "", first, []))
            elif _has_content(content):
                self._stray(line)
        return items

    def _stray(self, line: Line) -> None:
        self.strays.append(line)
        self.problems.append(Problem(line[0], "this frontmatter line is not a `key: value` pair"))


def _continues(entry: _KeyValue, content: str) -> bool:
    """Whether a line that is indented under the entry belongs to it."""
    if _is_open(entry) or entry.first[0] in "|>" or _is_unfinished(entry):
        return True
    match = match_key(content)
    return not match or match[1].lower() not in KNOWN_KEYS


def _continues_unindented(entry: _KeyValue, content: str) -> bool:
    if not _is_open(entry):
        return _is_unfinished(entry) and not (entry.rest and not entry.rest[-1][1])
    if content.rstrip() == "-" or not ITEM.match(content):
        return False
    opening = next((text for _, text in entry.rest[:16] if _has_content(text)), "-")
    return bool(ITEM.match(opening.lstrip()))


def _is_open(entry: _KeyValue) -> bool:
    """Whether the value is on the lines below the key."""
    return not entry.first or is_comment(entry.first)


def _is_unfinished(entry: _KeyValue) -> bool:
    """Whether the key's line opens a quote or bracket that no line has closed yet."""
    closer = {'"': '"', "'": "'", "[": "]", "{": "}"}.get(entry.first[0])
    if not closer:
        return False
    # Only the ends of lines are looked at, because this is asked again for each line.
    last = entry.rest[-1][1] if entry.rest else entry.first[1:]
    if closer == "'":
        last = last[-64:].replace("''", "")
    return not last.endswith(closer) or last.endswith('\\"')


def _runs_on(entry: _KeyValue) -> bool:
    return any(_has_content(text) for _, text in entry.rest)


def _has_content(text: str) -> bool:
    return text.lstrip(" \t")[:1] not in ("", "#")


def _dedent(text: str, indent: int) -> str:
    return text[:indent].lstrip(" \t") + text[indent:]


def _named(key: str) -> str:
    # A long or odd key may really be a piece of some value.
    return f"`{key}`" if _NAMEABLE.fullmatch(key) else "a key"
