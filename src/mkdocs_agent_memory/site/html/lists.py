"""Make the lists of a page: rows of memories, page numbers, the contents and the sidebar.

Each is bounded, so a page does not grow with the site.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from typing import Generic, NamedTuple, TypeVar

from markupsafe import Markup

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.html.prose import summary_text
from mkdocs_agent_memory.site.outputs import MenuItem
from mkdocs_agent_memory.site.site import Site

T = TypeVar("T")

PAGE_SIZE = 100

DEEPEST = 4
"""The last level of heading that is listed."""

_PANEL_HEADING = re.compile(r'<h2 id="(am-[\w-]+)"[^>]*>([^<]*)</h2>')

_MAX_PROJECTS = 20


class ListPage(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    first_route: str

    @property
    def route(self) -> str:
        return self.route_of(self.number)

    def route_of(self, number: int) -> str:
        return page_route(self.first_route, number)

    def titled(self, title: str) -> str:
        return title if self.number == 1 else f"{title}, page {self.number}"

    def nearby(self) -> list[int]:
        """List the page numbers to offer: both ends and the neighbours."""
        numbers = {1, self.last, *range(self.number - 2, self.number + 3)}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def page_route(first: str, number: int) -> str:
    return first if number == 1 else f"{first.rstrip('/')}/page--{number}".lstrip("/")


def paged(items: Sequence[T], route: str, size: int = PAGE_SIZE) -> Iterator[ListPage[T]]:
    """Split items into pages. There is at least one, so that an empty listing can say so."""
    last = max(1, -(-len(items) // size))
    for number in range(1, last + 1):
        yield ListPage(items[(number - 1) * size : number * size], number, last, route)


def rows(site: Site, memories: Iterable[Memory], at: str, *, with_type: bool = True) -> Markup:
    items = [(memory, short_summary(site, memory)) for memory in memories]
    return site.render("rows.html", at, items=items, with_type=with_type)


def short_summary(site: Site, memory: Memory, limit: int = 240) -> str:
    return cut_short(summary_text(site, memory), limit)


def demoted(headings: Iterable[Heading]) -> list[Heading]:
    """Move a file's headings one level down, to stand under the heading of its part."""
    listed = (heading for heading in headings if heading.level <= DEEPEST)
    return [one._replace(level=min(max(one.level, 2) + 1, DEEPEST)) for one in listed]


def panel_headings(panels: Iterable[str | None]) -> list[Heading]:
    """Find each `<h2 id="am-...">` in panels. Pass no file's text, whose ids may look alike."""
    found = (match for panel in panels for match in _PANEL_HEADING.finditer(str(panel or "")))
    return [Heading(2, match[1], unescape(match[2]), 0) for match in found]


def projects(site: Site, position: int = 0, *, link_to_all: bool = True) -> MenuItem:
    """Make the sidebar of the projects around the one at `position`."""
    every = site.derived(_project_items)
    title, nearby = window("Projects", every, position, _MAX_PROJECTS)
    if link_to_all and len(nearby) < len(every):
        nearby.append(MenuItem(f"All {len(every):,} projects", ""))
    return MenuItem(title, children=nearby)


def window(
    title: str, items: list[MenuItem], position: int, size: int
) -> tuple[str, list[MenuItem]]:
    """Return a title and the items around `position`. The title says if some are left out."""
    start = max(0, min(position - size // 2, len(items) - size))
    counted = f"{title} ({size} of {len(items):,})" if len(items) > size else title
    return counted, items[start : start + size]


def _project_items(site: Site) -> list[MenuItem]:
    return [MenuItem(project.name, Site.route(project)) for project in site.view.projects.values()]
