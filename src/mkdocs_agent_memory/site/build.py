"""Everything that the site consists of."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from mkdocs_agent_memory import workers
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
)
"""All but the memories' pages. Those with `in_menu` appear in the sidebar in this order."""


def outputs(site: Site) -> Iterator[Output]:
    """The memories' pages are half of the work, so a worker makes all the rest."""
    in_worker = workers.pays(site.view.files) and not site.cache.keeps
    rest = workers.Task(
        lambda: [one for emit in EMITTERS for one in emit(site)], in_worker=in_worker
    )
    pages = list(memory.emit(site))
    return chain(rest.result(), pages)
