"""The history below a memory."""

from collections.abc import Sequence

from markupsafe import Markup

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.model import memo
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.changes.parts import diff_html, macros, verb
from mkdocs_agent_memory.site.site import Site

MAX_ON_PAGE = 10


def history(site: Site, memory: Memory) -> Markup:
    changes = site.history.by_key[memory.key]
    if len(changes) == 1 and (first := changes[0]).kind == "added":  # as most are
        key = (history, first.when, first.author, first.basis)
        return memo.recall(key, lambda: _html(changes))
    return _html(changes)


def _html(changes: Sequence[Change]) -> Markup:
    # The text of a memory that was only ever added is the one above.
    is_plain = len(changes) == 1 and changes[0].kind == "added"
    entries = [
        (change, verb(change), "" if is_plain else diff_html(change))
        for change in changes[:MAX_ON_PAGE]
    ]
    return Markup(macros().history(entries, len(changes) > MAX_ON_PAGE))
