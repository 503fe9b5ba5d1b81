"""The banner of a memory that is superseded, outdated or archived."""

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.site import Site


def _banner(site: Site, memory: Memory) -> Markup | None:
    if not memory.status:
        return None
    return site.render("status.html", memory, memory=memory, successor=site.view.successor(memory))


FEATURE = Feature(above_memory=_banner)
