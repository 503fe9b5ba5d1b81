"""Everything that the site consists of."""

from collections.abc import Callable, Iterable, Iterator

from mkdocs_agent_memory.site import catalog, static
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.outputs import Output
from mkdocs_agent_memory.site.pages import memory, overview, project, search
from mkdocs_agent_memory.site.site import Site

EMITTERS: tuple[Callable[[Site], Iterable[Output]], ...] = (
    overview.emit,
    search.emit,
    project.emit,
    *(feature.emit for feature in FEATURES if feature.emit),
    catalog.emit,
    static.emit,
    memory.emit,
)
"""Pages with `in_menu` appear in the sidebar in this order."""


def outputs(site: Site) -> Iterator[Output]:
    for emit in EMITTERS:
        yield from emit(site)


def late_outputs(site: Site) -> Iterator[Output]:
    for feature in FEATURES:
        yield from feature.emit_late(site) if feature.emit_late else ()
