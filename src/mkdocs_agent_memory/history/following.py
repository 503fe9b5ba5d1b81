"""Tell an index that only follows its memories from one that says something new."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from mkdocs_agent_memory.history.log import Event
from mkdocs_agent_memory.links.resolver import fold, stem

_TARGET = re.compile(r"(?<=\]\()[^()#\n]+|(?<=\[\[)[^\[\]|#\n]+|(?<![\w./-])[\w./-]+\.md\b")


def only_follows(before: str, after: str, events: Iterable[Event]) -> bool:
    """Whether the texts differ just by the entries of the files that these events add or remove.

    The entry of a renamed file must keep its words.
    """
    added, deleted, renamed = set[str](), set[str](), dict[str, str]()
    for event in events:
        if event.old and event.new:
            renamed[_name(event.old.file)] = _name(event.new.file)
        else:
            (added if event.new else deleted).add(_name(event.version.file))

    old, new = before.splitlines(), after.splitlines()
    unchanged = set(old) & set(new)
    return _words(old, unchanged, deleted, renamed) == _words(new, unchanged, added, renamed)


def _words(
    lines: Iterable[str], unchanged: set[str], left_out: set[str], renamed: Mapping[str, str]
) -> list[str]:
    """An index's words, less the entries of the files left out, and with the others' new names."""
    kept = []
    for line in lines:
        if line in unchanged:
            kept.append(line)
        elif left_out.isdisjoint(map(_name, _TARGET.findall(line))):
            kept.append(_TARGET.sub(lambda m: renamed.get(_name(m[0]), _name(m[0])), line))
    return " ".join(kept).split()


def _name(target: str) -> str:
    return fold(stem(unquote(target).strip("<> ")))
