"""The links in a memory's frontmatter, such as Obsidian's `up` and `related`."""

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.site import Site


def _links(site: Site, memory: Memory) -> Markup | None:
    if not memory.properties:
        return None
    html = prose.to_html(site, memory, memory.properties, site.root(memory))
    return Markup('<p class="am-properties" dir="auto">{}</p>').format(html)


FEATURE = Feature(above_memory=_links)
