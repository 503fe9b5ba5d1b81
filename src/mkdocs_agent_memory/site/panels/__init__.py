"""The blocks around a memory's or a project's own text.

A panel is a function of the site and the memory or project, and returns HTML or nothing.
"""

from collections.abc import Callable

from markupsafe import Markup

from mkdocs_agent_memory.privacy.view import Memory, Project
from mkdocs_agent_memory.site.panels import backlinks
from mkdocs_agent_memory.site.site import Site

MemoryPanel = Callable[[Site, Memory], Markup | None]
ProjectPanel = Callable[[Site, Project], Markup | None]

ABOVE_MEMORY: tuple[MemoryPanel, ...] = ()
BELOW_MEMORY: tuple[MemoryPanel, ...] = (backlinks.panel,)
ABOVE_PROJECT: tuple[ProjectPanel, ...] = ()
BELOW_PROJECT: tuple[ProjectPanel, ...] = ()
