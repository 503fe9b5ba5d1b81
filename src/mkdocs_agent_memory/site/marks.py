"""What a review mark is about. The browser keeps the marks themselves."""

import hashlib
from collections.abc import Sequence
from itertools import takewhile

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.texts import text_of
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.site import Site

DELETED = "deleted"


def text_hash(text: str) -> str:
    """A short hash. Browsers store these, so a change to it makes every mark lapse."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def fingerprint(site: Site, file: Memory) -> str:
    """The hash of a file's text as the view has it, which tells nothing of what is hidden."""
    known = site.derived(_fingerprints)
    if file.key not in known:
        changes = site.history.by_key.get(file.key, ())
        known[file.key] = text_hash(text_of(file)) + replacements(changes)
    return known[file.key]


def _fingerprints(site: Site) -> dict[str, str]:
    return {}


def replacements(changes: Sequence[Change]) -> str:
    """Such as `+2`, if the two newest changes only replaced masked values, which the text hides."""
    number = len(list(takewhile(_only_masked, changes)))
    return f"+{number}" if number else ""


def _only_masked(change: Change) -> bool:
    return change.masked_changed and len(set(change.wordings or ())) == 1


def last_changed(site: Site, memory: Memory) -> int:
    return max(int(change.when.timestamp()) for change in site.history.by_key[memory.key])
