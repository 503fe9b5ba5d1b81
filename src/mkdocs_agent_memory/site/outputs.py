"""What the site is made of. Every path is relative to the mount.

An output is quick to list, and is made only when it is written: on any core during a build, and
under `serve` when a browser asks for it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mkdocs_agent_memory.core.document import Heading


class MenuItem(NamedTuple):
    """An entry of the sidebar: a link, or a section if it has children."""

    title: str
    route: str = ""
    children: Sequence["MenuItem"] = ()


class Content(NamedTuple):
    html: str
    toc: Sequence[Heading] = ()
    sidebar: MenuItem | None = None
    """Shown below the menu, which has the list of projects there otherwise."""
    previous: MenuItem | None = None
    next: MenuItem | None = None
    topics: MenuItem | None = None
    """A section of links to other pages, above `sidebar`."""


class Page(NamedTuple):
    route: str
    """`a/b` for a page of its own, `a/b/` for a folder's, and empty for the overview."""
    title: str
    """Plain text, as is the description."""
    make: Callable[[], Content]
    description: str = ""
    in_menu: bool = False
    findable: bool = False
    """Whether a host site's own search gets its title and description."""


class Asset(NamedTuple):
    path: str
    make: Callable[[], str | bytes]


Output = Page | Asset
