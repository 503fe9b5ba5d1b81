"""The history below a memory."""

from datetime import datetime
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.history.changes import Basis
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.changes.parts import diff_html, macros, verb
from mkdocs_agent_memory.site.site import Site

MAX_ON_PAGE = 10


class _Event(NamedTuple):
    when: datetime
    basis: Basis
    author: str | None
    old_file: str | None


def history(site: Site, memory: Memory) -> Markup:
    changes = site.history.by_key[memory.key]
    # The text of a memory that was only ever added is the one above.
    is_plain = len(changes) == 1 and changes[0].kind == "added"
    entries = tuple(
        (
            _Event(c.when, c.basis, c.author, c.old_file),
            verb(c),
            "" if is_plain else diff_html(site, c),
        )
        for c in changes[:MAX_ON_PAGE]
    )
    return Markup(site.cache.call(macros().history, entries, len(changes) > MAX_ON_PAGE))
