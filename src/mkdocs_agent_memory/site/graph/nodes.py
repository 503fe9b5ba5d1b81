"""What the graphs are made of: memories, and the targets that nobody has written yet."""

from typing import NamedTuple

from mkdocs_agent_memory.links.resolver import fold, is_attachment, is_reference, stem
from mkdocs_agent_memory.site.labels import type_of
from mkdocs_agent_memory.site.rows import shorten
from mkdocs_agent_memory.site.site import Site

_MAX_TITLE = 100


class GraphNode(NamedTuple):
    title: str
    type: str
    url: str
    """Relative to the site's root. Empty, as is the type, for an unwritten target."""
    withheld: bool = False


class Network(NamedTuple):
    nodes: dict[str, GraphNode]
    links: dict[str, tuple[str, ...]]
    """For each memory, the nodes that it links to."""


def network(site: Site) -> Network:
    nodes: dict[str, GraphNode] = {}
    links: dict[str, tuple[str, ...]] = {}
    for memory in site.view.memories():
        key, title = memory.key, shorten(memory.title, _MAX_TITLE)
        nodes[key] = GraphNode(title, type_of(memory), site.url(memory), bool(memory.withheld))
        unwritten: dict[str, None] = {}
        for prose in memory.prose():
            for link, target in prose.links():
                is_unwritten = target.kind == "missing" and not is_attachment(link)
                if is_unwritten and is_reference(link, in_index=False):
                    # No memory's key has a question mark.
                    other = f"{memory.folder.project}?{fold(stem(link.target)) or link.target}"
                    nodes.setdefault(other, GraphNode(shorten(link.target, _MAX_TITLE), "", ""))
                    unwritten[other] = None
        links[key] = (*site.view.links[key], *unwritten)
    return Network(nodes, links)
