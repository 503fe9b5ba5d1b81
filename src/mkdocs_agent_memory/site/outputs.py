"""What the site is made of. Every path is relative to the mount."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_agent_memory.model.document import Heading


class MenuItem(NamedTuple):
    """An entry of the sidebar: a link, or a section if it has children."""

    title: str
    route: str = ""
    children: Sequence["MenuItem"] = ()


@dataclass(frozen=True, slots=True)
class Page:
    route: str
    """`a/b` for a page of its own, `a/b/` for a folder's, and empty for the overview."""
    title: str
    """Plain text, as is the description."""
    html: str
    description: str = ""
    toc: Sequence[Heading] = ()
    sidebar: MenuItem | None = None
    """Shown below the menu, which has the list of projects there otherwise."""
    previous: MenuItem | None = None
    next: MenuItem | None = None
    in_menu: bool = False
    findable: bool = False
    """Whether a host site's own search gets its title and description."""


class PlannedPage(NamedTuple):
    """A page that is made only when it is written, so on any core, and is never held for long."""

    outline: Page
    """With only its route, title, description and `findable`."""
    make: Callable[[], Page]


class Asset(NamedTuple):
    path: str
    content: str | bytes


Output = Page | Asset
