"""A page at each old URL of a renamed memory, which leads to the new one."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Asset]:
    """The redirects. An old name that several memories had leads to the last of them."""
    moved = {c.old_key: c.memory for c in reversed(site.history.changes) if c.old_key}
    for key, memory in moved.items():
        route = f"projects/{key}"
        path = unquote(site.url(route)).removeprefix(site.path(""))
        make = partial(site.render, "moved.html", route, memory=memory)
        yield Asset(f"{path}index.html" if path.endswith("/") else path, make)
