"""Read a block of YAML key by key, so that a fault in one line costs no other.

PyYAML reads each value. One that it rejects, cuts or misreads is kept as it was written.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from mkdocs_agent_memory.core.source import FLAGS, Problem, Value

MAX_DEPTH = 16
"""Lists and mappings nested deeper than this are kept as text."""
_TEXT_KEYS = frozenset({"name", "description", "title"})
"""The keys whose `[WIP]` or `{a: b}` is text, not a collection."""
KNOWN_KEYS = _TEXT_KEYS | {
    *("private", "publish", "type", "metadata", "modified", "node_type", "originsessionid", "tags")
}
"""Taken for keys even where they are badly indented or lack the space after the colon."""

ITEM = re.compile(r"-(?:[ \t]+|$)")
_KEY = re.compile(
    r"""(\w[\w-]{0,127}+ | "(?:[^"\\]|\\.){0,512}+" | '(?:[^']|'{2}){0,512}+'
        | (?!-\s)[^\s\[\]{},\#&*!|>'"%@`].{0,127}?) [ \t]{0,16}+ : (?:[ \t]+|$)""",
    re.VERBOSE,
)
_TIGHT_KEY = re.compile(rf"({'|'.join(sorted(KNOWN_KEYS))}):(?!\s|$)", re.IGNORECASE)
_COMMENT = re.compile(r"#(?: |$)")
"""`# why` is one, and `#41` is not."""
_COMMENT_AFTER_VALUE = re.compile(r"""(?:^|.["'\]}]\s*+)#(\S?)""")
_WORD_BEFORE_HASH = re.compile(r"(?<!\S)\S++(?=[ \t]++#)")
_CLOSERS = {'"': '"', "'": "'", "[": "]", "{": "}"}
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?")
"""Fifteen digits are what a JSON reader holds exactly."""
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

Line = tuple[int, str]
"""The number in the file, and the text."""


class Field(NamedTuple):
    key: str
    value: Value
    text: str | None = None
    """A scalar as it was written."""
    inner: tuple["Field", ...] = ()
    """A mapping's keys, duplicates included."""


class _Entry(NamedTuple):
    number: int
    indent: int
    key: str
    first: str
    """What follows the key on its line."""
    rest: list[Line]


def match_key(content: str) -> re.Match[str] | None:
    return _TIGHT_KEY.match(content) or _KEY.match(content)


class YamlBlock:
    def __init__(self, lines: list[Line]) -> None:
        self.problems: list[Problem] = []
        self.strays: list[Line] = []
        self.fields = self._fields(lines, 0)

    def _fields(self, lines: list[Line], depth: int) -> list[Field]:
        fields, seen = [], set()
        for number, indent, key, first, rest in self._entries(lines):
            key = read_field("", key)[0].text or "" if key[0] in "\"'" else key
            if key in seen:
                self._note(number, "{} is given twice", key)
            seen.add(key)
            below = next(filter(_has_content, (text.strip() for _, text in rest)), "")
            can_nest = _is_open(first) and key.lower() not in _TEXT_KEYS
            is_mapping = can_nest and match_key(below)
            if is_mapping and depth < MAX_DEPTH:
                fields.append(_mapping(key, self._fields(rest, depth + 1)))
                continue
            written = [text[:indent].lstrip(" \t") + text[indent:] for _, text in rest]
            first = "" if below and _is_open(first) else first
            field, is_sound = read_field(key, "\n".join([first, *written]), depth + 1)
            if is_mapping:
                self._note(number, f"{{}} is nested more than {MAX_DEPTH} deep, and is text", key)
            elif not is_sound:
                problem = "strict YAML rejects, cuts or misreads the value of {}; quote it"
                self._note(number, problem, key)
            fields.append(field)
        return fields

    def _entries(self, lines: list[Line]) -> list[_Entry]:
        entries: list[_Entry] = []
        for number, text in lines:
            content = text.lstrip(" \t")
            indent, key = len(text) - len(content), match_key(content)
            if entries and _continues(entries[-1], indent, content, key):
                entries[-1].rest.append((number, text))
            elif key:
                entries.append(_Entry(number, indent, key[1], content[key.end() :].rstrip(), []))
                if indent != entries[0].indent or text[0] == "\t":
                    self._note(number, "{} is badly indented", key[1])
                elif key.re is _TIGHT_KEY:
                    self._note(number, "{} needs a space after its colon", key[1])
            elif _has_content(content):
                self.strays.append((number, text))
                self._note(number, "this frontmatter line is not a `key: value` pair", "")
        return entries

    def _note(self, number: int, problem: str, key: str) -> None:
        is_plain = re.fullmatch(r"[\w.-]{1,32}", key)  # any other may be a piece of some value
        self.problems.append(Problem(number, problem.format(f"`{key}`" if is_plain else "a key")))


def _continues(entry: _Entry, indent: int, content: str, key: re.Match[str] | None) -> bool:
    """Tell whether a line belongs to the value of the entry above it."""
    last = entry.rest[-1][1] if entry.rest else entry.first[1:]
    closer = _CLOSERS.get(entry.first[:1])
    is_unclosed = bool(closer and (not last.endswith(closer) or last.endswith('\\"')))
    if not content:
        return True
    if indent > entry.indent:
        is_known = key and key[1].lower() in KNOWN_KEYS
        return not is_known or is_unclosed or _is_open(entry.first) or entry.first[0] in "|>"
    if _is_open(entry.first):  # a list may stand level with its key
        opening = next(filter(_has_content, (text.strip() for _, text in entry.rest[:16])), "-")
        return content.rstrip() != "-" and bool(ITEM.match(content) and ITEM.match(opening))
    return is_unclosed and not key and _has_content(content) and bool(last or not entry.rest)


def _is_open(first: str) -> bool:
    """Tell whether the value is on the lines below its key."""
    return not first or bool(_COMMENT.match(first))


def _has_content(content: str) -> bool:
    return content[:1] not in ("", "#")


def read_field(key: str, written: str, depth: int = 0) -> tuple[Field, bool]:
    """Read what follows a key's colon, and tell whether strict YAML reads the same."""
    if field := _through_yaml(key, written, depth):
        return field, True
    first, _, below = written.partition("\n")
    below = re.sub(r"\A(?:[ \t]*+(?:#(?: .*)?)?\n)++", "", below) if not first else below
    if not first and ITEM.match(below.lstrip()) and depth < MAX_DEPTH:
        margin = below.index("-")
        items = re.split(rf"(?m)^[ \t]{{0,{margin}}}(?:{ITEM.pattern}|(?=[^\s#]))", below)[1:]
        values = [read_field("", item.rstrip(), depth + 1)[0].value for item in items]
        return Field(key, values), False
    lines = [line.strip() for line in below.split("\n")]
    if not (below and re.fullmatch(r"[|>][-+1-9]{0,2}", first)):
        lines = [first, *(line for line in lines if not _COMMENT.match(line))]
    if key.lower() in FLAGS:
        lines = [re.sub(r"(?:^|\s)#.*", "", line) for line in lines]
    # As YAML joins lines: with a space, or with a newline for each blank one.
    text = re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", "\n".join(lines).strip("\n"))
    if key.lower() in FLAGS:  # `!!bool true` and `&a true` say what they mean
        text = re.sub(r"^(?:[&!]\S*+\s++){1,2}", "", text).strip("\"' ")
    return _scalar(key, text), False


def _through_yaml(key: str, written: str, depth: int) -> Field | None:
    """Read a value, or return None where YAML would not give what was meant."""
    is_prose, is_flag = key.lower() in _TEXT_KEYS, key.lower() in FLAGS
    # In `"Done" #41 is merged`, what YAML takes for a comment is part of the value.
    line = written.rstrip()
    may_be_cut = not (is_flag or "\n" in line or line.endswith(tuple(_CLOSERS.values())))
    comment = _COMMENT_AFTER_VALUE.search(line) if may_be_cut or line[:1] == "#" else None
    if (comment and (comment[1] or is_prose)) or (is_prose and written.startswith(("[", "{"))):
        return None
    cut_at = set() if is_flag else set(_WORD_BEFORE_HASH.findall(written))
    if re.search(r"(?:\s-|:)[ \t]++#\S", written):  # `- #tag`, which is empty to YAML
        cut_at.add("")
    # libyaml refuses the surrogate pairs in which JSON writers escape an emoji.
    loader = yaml.BaseLoader if re.search(r"\\(?:u|U0000)[dD][89a-fA-F]", written) else _LOADER
    try:
        # Events come lazily and expand no alias, so neither a bomb nor depth costs anything.
        events = yaml.parse(f"k: {written}\n", loader)
        for _ in ("stream", "document", "mapping", "key"):
            next(events)
        field = _build(next(events), events, depth, cut_at)._replace(key=key)
        is_whole = isinstance(next(events), yaml.MappingEndEvent)
    except (yaml.YAMLError, ValueError, OverflowError):
        return None
    return field if is_whole and not (is_prose and field.inner) else None


def _build(event: yaml.Event, events: Iterator[yaml.Event], depth: int, cut_at: set[str]) -> Field:
    """Build the value that starts with `event`. Raise ValueError if it is not what was meant.

    `cut_at` has the words after which YAML would drop the rest of a line as a comment.
    """
    if getattr(event, "anchor", None) or getattr(event, "tag", None) or depth > MAX_DEPTH:
        raise ValueError
    if isinstance(event, yaml.ScalarEvent):
        text = event.value.replace("\0", "")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not event.style and text.rpartition(" ")[2] in cut_at:
            raise ValueError
        return Field("", text, text) if event.style else _scalar("", text)
    is_list, is_flow = isinstance(event, yaml.SequenceStartEvent), getattr(event, "flow_style", 0)
    items: list[Field] = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        is_link = is_list and not items and isinstance(inner, yaml.SequenceStartEvent)
        is_empty = isinstance(inner, yaml.ScalarEvent) and not (inner.style or inner.value)
        if is_flow and (is_link or is_empty):  # `[[link]]`, or a placeholder such as `{name}`
            raise ValueError
        items.append(_build(inner, events, depth + 1, cut_at))
    if is_list:
        return Field("", [item.value for item in items])
    if any(name.text is None for name in items[::2]):
        raise ValueError
    pairs = zip(items[::2], items[1::2], strict=True)
    return _mapping("", [value._replace(key=name.text or "") for name, value in pairs])


def _mapping(key: str, inner: list[Field]) -> Field:
    value: dict[str, Value] = {}
    for field in inner:
        value.setdefault(field.key, field.value)
    return Field(key, value, None, tuple(inner))


def _scalar(key: str, text: str) -> Field:
    """Type a plain value as JSON would, so that `no` and `1.10` stay text."""
    if text in (text.lower(), text.title(), text.upper()) and text.lower() in _WORDS:
        value = _WORDS[text.lower()]
        return Field(key, value, None if value is None else text)
    match = _NUMBER.fullmatch(text)
    number = match and (float(text) if match[1] else int(text))
    return Field(key, number if match and str(number) == text else text, text)
