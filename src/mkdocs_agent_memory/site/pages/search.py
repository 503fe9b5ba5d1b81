"""The search page."""

from collections.abc import Iterator

from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.site import Site

ROUTE = "search/"


def emit(site: Site) -> Iterator[Page]:
    yield Page(ROUTE, "Search", site.planned("search.html", ROUTE), in_menu=True)
