"""Tell an index that only follows its memories from one that says something new."""

import re
from collections.abc import Collection, Iterable, Iterator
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

    def words(lines: Iterable[str]) -> list[str]:
        text = "\n".join(lines)
        return _TARGET.sub(lambda m: renamed.get(_name(m[0]), _name(m[0])), text).split()

    old, new = before.splitlines(), after.splitlines()
    return words(_without(old, deleted, set(new))) == words(_without(new, added, set(old)))


def _without(lines: Iterable[str], names: Collection[str], unchanged: set[str]) -> Iterator[str]:
    for line in lines:
        targets = () if line in unchanged else _TARGET.findall(line)
        if not any(_name(target) in names for target in targets):
            yield line


def _name(target: str) -> str:
    return fold(stem(unquote(target).strip("<> ")))
