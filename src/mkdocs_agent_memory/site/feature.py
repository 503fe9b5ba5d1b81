"""What a feature adds to the site. `site.features` lists the features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.outputs import Output
from mkdocs_agent_memory.site.site import Site

MemoryPanel = Callable[[Site, Memory], Markup | None]
ProjectPanel = Callable[[Site, Project], Markup | None]


@dataclass(frozen=True, slots=True)
class Feature:
    emit: Callable[[Site], Iterable[Output]] | None = None
    """Its own pages and files."""
    emit_late: Callable[[Site], Iterable[Output]] | None = None
    """Those that cannot even be listed without the checks or the history."""
    facts: MemoryPanel | None = None
    """Inline, at the end of the line that has a memory's type and date."""
    actions: MemoryPanel | None = None
    """Buttons, in the line below that."""
    above_memory: MemoryPanel | None = None
    below_memory: MemoryPanel | None = None
    above_project: ProjectPanel | None = None
    below_project: ProjectPanel | None = None
    below_overview: Callable[[Site], Markup | None] | None = None
    styles: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    """Modules of `assets/` that run on every page: instant navigation may start at any."""
