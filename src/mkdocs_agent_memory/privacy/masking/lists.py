"""Values listed below a line or a heading such as "Passwords"."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.labelled import strength_of, value_at
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_STEMS = ("pass", "secret", "token", "key")
_HEAD = re.compile(
    r"^(?:#{1,6} +(?P<heading>[^\n]{1,80})|(?P<line>[^\n]{1,80}):\**)[ \t]*\r?\n(?:[ \t]*\r?\n)?",
    re.MULTILINE,
)
_ITEM = re.compile(r"(?:[ \t]{0,40}[-*+] |[ \t]{1,40})(?:(?P<name>[^\n:=]{1,60})[:=]\** +)?")
_LONE_WORD = re.compile(r"(?=\S{1,512}[ \t]*(?:\r?\n|\Z))")
_NOT_THE_VALUE = re.compile(r"(?i)user|login|name|host|url|mail|\bid\b|_id|algorithm|hash")
_MAX_ITEMS = 100


def find(text: str, lower: str) -> Iterator[Hit]:
    if not any(map(lower.__contains__, _STEMS)):
        return
    for head in _HEAD.finditer(text):
        if not (strength := strength_of(head["heading"] or head["line"], plural=True)):
            continue
        position = head.end()
        for number in range(_MAX_ITEMS):
            item = _ITEM.match(text, position)
            if not (item or (not number and (item := _LONE_WORD.match(text, position)))):
                break
            is_other = _NOT_THE_VALUE.search(item.groupdict().get("name") or "")
            if not is_other and (found := value_at(text, item.end())):
                start, end, setting = found
                is_whole = setting is not Setting.RUNNING and "=" not in text[start:end].rstrip("=")
                if is_whole and is_secret(text[start:end], strength, Setting.RUNNING):
                    yield Hit(start, end, strength.value)
            if not (position := text.find("\n", position) + 1):
                break


def strength_under(name: str, heading: str) -> Strength | None:
    """For frontmatter, where the list is already taken apart."""
    if strength := strength_of(name, plural=True):
        return strength
    return None if _NOT_THE_VALUE.search(name) else strength_of(heading, plural=True)
