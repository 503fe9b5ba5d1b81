"""The history below a memory."""

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.changes.parts import diff_html, macros, verb
from mkdocs_agent_memory.site.site import Site

MAX_ON_PAGE = 10


def history(site: Site, memory: Memory) -> Markup:
    changes = site.history.by_key[memory.key]
    # The text of a memory that was only ever added is the one above.
    is_plain = len(changes) == 1 and changes[0].kind == "added"
    entries = [(c, verb(c), "" if is_plain else diff_html(c)) for c in changes[:MAX_ON_PAGE]]
    return Markup(macros().history(entries, len(changes) > MAX_ON_PAGE))
