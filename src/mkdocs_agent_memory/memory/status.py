"""Read whether a memory is kept only for the record, and which memory replaces it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args
from urllib.parse import unquote

from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.source import Value
from mkdocs_agent_memory.core.text import MASKED, WITHHELD, Text
from mkdocs_agent_memory.core.view import Memory, Status, Target
from mkdocs_agent_memory.links.resolver import MISSING, fold
from mkdocs_agent_memory.markdown import parse_inline
from mkdocs_agent_memory.privacy.traces import Traces

_KEYS = ("status", "supersededby", "supersedes")
_LINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]|\]\(<?([^()<>#]+)")
_NOTHING = ("", "none", "n-a")
_MAX_NAMES = 100


def with_own_status(memory: Memory, traces: Traces) -> Memory:
    """Read a memory's status keys. A value that leads to a withheld memory leaves `extra`."""
    keys = {fold(key).replace("-", ""): key for key in memory.extra}
    if memory.is_index or keys.keys().isdisjoint(_KEYS):
        return memory
    status, successors, older = (_strings(memory.extra.get(keys.get(key, ""))) for key in _KEYS)
    extra = dict(memory.extra)

    def linked(key: str, values: list[str]) -> tuple[str, ...]:
        targets = [[_target(name, memory, traces) for name in _names(v)] for v in values]
        shown: list[Value] = [
            WITHHELD if None in ts else v for v, ts in zip(values, targets, strict=True)
        ]
        if shown != values:
            extra[keys[key]] = shown if len(shown) > 1 else shown[0]
        found = (t.keys[0] for ts in targets for t in ts if t and t.kind == "memory")
        return tuple(other for other in found if other != memory.key)

    word = fold(status[0]).partition("-")[0] if status else None
    stated: Status | None = next((one for one in get_args(Status) if one == word), None)
    return replace(
        memory,
        status=stated or ("superseded" if successors else None),
        successor=next(iter(linked("supersededby", successors)), None),
        supersedes=linked("supersedes", older),
        missing_successors=tuple(_missing(successors, memory, traces)),
        extra=extra,
    )


def with_statuses(files: Mapping[str, Memory], cache: Cache) -> dict[str, Memory]:
    """Mark the memories that others supersede. Only `files` can mark, or succeed, one of them."""
    newer = {
        older: memory.key
        for memory in sorted((m for m in files.values() if m.supersedes), key=lambda m: m.modified)
        for older in memory.supersedes
    }

    def marked(memory: Memory) -> Memory:
        own = files.get(memory.successor or "")
        successor = own.key if own and not own.is_index else newer.get(memory.key)
        if successor == memory.successor or memory.is_index:
            return memory
        return cache.call(
            replace, memory, status=memory.status or "superseded", successor=successor
        )

    return {key: marked(memory) for key, memory in files.items()}


def _missing(values: list[str], memory: Memory, traces: Traces) -> Iterator[str]:
    """Yield a name for each value that leads nowhere. What is hidden, or a URL, may well exist."""
    for value in values:
        if any(sign in value for sign in (WITHHELD, MASKED, "://")):
            continue
        names = list(_names(value))
        if all(_target(name, memory, traces) == MISSING for name in names):
            yield from names[:1]


def _target(name: str, memory: Memory, traces: Traces) -> Target | None:
    """Resolve `[[name]]`, or return None if it leads to a withheld file."""
    link = Text.of(f"[[{name}]]")
    if traces.without_wiki_links(link, memory.address).value != link.value:
        return None
    return next(iter(traces.parsed(link, memory.address, parse_inline).targets), MISSING)


def _strings(value: Value) -> list[str]:
    if isinstance(value, list):
        return [text for item in value[:_MAX_NAMES] for text in _strings(item)]
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    return [str(value)] if is_text and fold(str(value)) not in _NOTHING else []


def _names(value: str) -> Iterator[str]:
    """Yield what a value may name: its links, else itself and each part between commas."""
    links = [wiki or unquote(path) for wiki, path in _LINK.findall(value)]
    names = (name.strip(" `") for name in links or (value, *value.split(",")))
    return filter(None, dict.fromkeys(names))
