"""Read one frontmatter value: as YAML where that is faithful, else as the text that was written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from mkdocs_agent_memory.core.source import OTHER_TOOLS_FLAGS, Value

MAX_DEPTH = 16
"""Lists and mappings nested deeper than this are kept as text."""

FLAGS = frozenset({"private", "publish", "type", *OTHER_TOOLS_FLAGS})
"""The keys that decide whether a memory is published."""

TEXT_KEYS = frozenset({"name", "description", "title"})
"""The keys whose `[WIP]` or `{a: b}` is text, not a collection."""

_FAST_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS: dict[str, Value] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", "")),
}
# Fifteen digits are what a JSON reader holds exactly.
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?")
_NOT_PLAIN = re.compile(r"""[\[\]{},#&*!|>'"%@`]|[-?:](?:\s|$)""")
_ENDS_PLAIN = re.compile(r":(?:\s|$)|\s#")
_SIMPLY_QUOTED = re.compile(r""""[^"\\]*"|'[^']*'""")
_WIKI_LINKS = re.compile(r"(?:\[\[[^\W\d][^\[\],]*\]\][, ]*)+")
_BLOCK_HEADER = re.compile(r"[|>][-+1-9]{0,2}")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ANCHOR_OR_TAG = re.compile(r"^(?:[&!]\S*+\s++){1,2}")
_HASH_AFTER_END = re.compile(r"""["'\]}]\s*+#(\S?)""")
_SURROGATE_ESCAPE = re.compile(r"\\(?:u|U0000)[dD][89a-fA-F]")


class YamlNode(NamedTuple):
    value: Value
    text: str | None = None
    pairs: tuple["Pair", ...] = ()
    """A mapping's keys, duplicates included."""


class Pair(NamedTuple):
    key: str
    node: YamlNode


class _UnfaithfulError(Exception):
    """YAML would read something else than the author meant."""


def read_value(key: str, first: str, rest: list[str], depth: int = 0) -> tuple[YamlNode, bool]:
    """The value that starts with `first`, and whether strict YAML reads the same.

    `key` is in lower case, and `rest` is indented as under a key in the first column.
    """
    if not rest and _SIMPLY_QUOTED.fullmatch(first):
        return YamlNode(first[1:-1], first[1:-1]), True
    is_collection = first.startswith(("[", "{")) and key not in TEXT_KEYS
    is_collection &= key in FLAGS or not _WIKI_LINKS.fullmatch(first)
    if is_collection or first.startswith(('"', "'", "|", ">")):
        if node := _through_yaml(key, first, rest, depth):
            return node, True
        if rest and _BLOCK_HEADER.fullmatch(first):
            return as_text(rest), False
    if key in FLAGS:
        has_more = rest or "#" in first
        text = fold([_COMMENT.sub("", line) for line in (first, *rest)]) if has_more else first
        if _is_plain(text):
            return _typed(text), True
        text = _ANCHOR_OR_TAG.sub("", text)
        return _typed(text[1:-1] if _SIMPLY_QUOTED.fullmatch(text) else text), False
    if key not in TEXT_KEYS and is_comment(first):
        first = ""
    text = fold([first, *rest]) if rest else first
    return _typed(text), _is_plain(text)


def is_comment(text: str) -> bool:
    """`# why` is one; `#41` is not."""
    return text == "#" or text.startswith("# ")


def as_text(lines: list[str]) -> YamlNode:
    text = fold(lines)
    return YamlNode(text, text)


def as_mapping(pairs: list[Pair]) -> YamlNode:
    value: dict[str, Value] = {}
    for key, node in pairs:
        value.setdefault(key, node.value)
    return YamlNode(value, None, tuple(pairs))


def fold(lines: list[str]) -> str:
    """Join lines as YAML does: with a space, or with a newline for each blank line."""
    text = "\n".join(line.strip(" \t") for line in lines).strip("\n")
    return re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", text)


def _is_plain(text: str) -> bool:
    return not (_NOT_PLAIN.match(text) or _ENDS_PLAIN.search(text))


def _typed(text: str) -> YamlNode:
    if text in _WORDS:
        return YamlNode(_WORDS[text], None if _WORDS[text] is None else text)
    if match := _NUMBER.fullmatch(text):
        number = float(text) if match[1] else int(text)
        if str(number) == text:
            return YamlNode(number, text)
    return YamlNode(text, text)


def _through_yaml(key: str, first: str, rest: list[str], depth: int) -> YamlNode | None:
    source = "\n".join([f"k: {first}", *rest, ""])
    # libyaml refuses the surrogate pairs in which JSON writers escape an emoji.
    loader = yaml.BaseLoader if _SURROGATE_ESCAPE.search(source) else _FAST_LOADER
    try:
        # Events come lazily and expand no alias, so neither a bomb nor depth costs anything.
        events = yaml.parse(source, loader)
        for _ in ("stream", "document", "mapping", "key"):
            next(events)
        node = _build(next(events), events, depth)
        if not isinstance(next(events), yaml.MappingEndEvent):
            return None
    except (yaml.YAMLError, _UnfaithfulError, ValueError, OverflowError):
        return None
    # In `"Done" #41 is merged`, what YAML takes for a comment is part of the value.
    if not rest and key not in FLAGS and first[0] not in "|>" and first[-1] not in "\"']}":
        hash_sign = _HASH_AFTER_END.search(first)
        if hash_sign and (hash_sign[1] or key in TEXT_KEYS):
            return None
    return node


def _build(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> YamlNode:
    if getattr(event, "anchor", None) or getattr(event, "tag", None) or depth > MAX_DEPTH:
        raise _UnfaithfulError
    if isinstance(event, yaml.ScalarEvent):
        if not event.style and not event.value:  # `{name}` is a placeholder.
            raise _UnfaithfulError
        text = event.value.replace("\0", "")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return YamlNode(text, text) if event.style else _typed(text)
    is_list = isinstance(event, yaml.SequenceStartEvent)
    nodes: list[YamlNode] = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        if is_list and not nodes and isinstance(inner, yaml.SequenceStartEvent):  # `[[link]]`
            raise _UnfaithfulError
        nodes.append(_build(inner, events, depth + 1))
    if is_list:
        return YamlNode([node.value for node in nodes])
    if any(key.text is None for key in nodes[::2]):
        raise _UnfaithfulError
    pairs = zip(nodes[::2], nodes[1::2], strict=True)
    return as_mapping([Pair(key.text or "", node) for key, node in pairs])
