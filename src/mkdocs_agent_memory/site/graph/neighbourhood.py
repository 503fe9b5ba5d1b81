"""The graph around one memory.

Its data is a list of links in the page, which is its text alternative too. The script draws from
that list, so the two cannot disagree.
"""

from html import escape

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.graph.nodes import GraphNode, network
from mkdocs_agent_memory.site.site import Site

MAX_NEIGHBOURS = 16
_MAX_LINKS_READ = 64
"""Of each neighbour, to find those among the neighbours. One memory may link to thousands."""


def panel(site: Site, memory: Memory) -> Markup | None:
    """The graph's HTML. A template would cost several times as much, on every page."""
    nodes, links = site.derived(network)
    key = memory.key
    outgoing, backlinks = links[key], site.view.backlinks[key]
    if not outgoing and not backlinks:
        return None
    incoming = [backlink.source.key for backlink in backlinks]
    share = max(MAX_NEIGHBOURS // 2, MAX_NEIGHBOURS - len(incoming))
    around = list(dict.fromkeys((key, *outgoing[:share], *incoming, *outgoing[share:])))
    numbers = {other: str(number) for number, other in enumerate(around[: MAX_NEIGHBOURS + 1])}
    sources, targets = set(incoming), set(outgoing)
    root, entries = site.root(memory), site.derived(_entries)
    items = []
    for other in around[1 : len(numbers)]:
        to = [numbers[k] for k in links.get(other, ())[:_MAX_LINKS_READ] if k in numbers]
        way = "out" if other not in sources else "both" if other in targets else "in"
        before, after = entries[other]
        items.append(
            f'<li data-way="{way}" data-to="{" ".join(to)}">{_WORDS[way]} '
            f"{before}{after and root}{after}</li>\n"
        )
    left_out = len(around) - len(numbers)
    note = f"<p>The graph leaves out {left_out:,} more.</p>" if left_out else ""
    whole = f"{root}{site.url(site.project(memory))}#am-graph"
    return Markup(
        '<section class="am-panel"><h2 id="am-graph">Graph</h2>\n'
        f'<div class="am-graph am-graph--near" data-am-graph data-own="{escape(nodes[key].type)}">'
        f'<div class="am-graph__box"></div><div class="am-graph__foot">'
        f'<details class="am-fold"><summary>As a list</summary><ul>\n{"".join(items)}</ul>'
        f'</details>{note}<a href="{whole}">Project graph</a></div></div></section>'
    )


_WORDS = {"out": "Links to", "in": "Linked from", "both": "Links to and from"}


def _entries(site: Site) -> dict[str, tuple[str, str]]:
    return {key: _entry(node) for key, node in site.derived(network).nodes.items()}


def _entry(node: GraphNode) -> tuple[str, str]:
    """The HTML before and after the way to the site's root."""
    if not node.url:
        return f"<bdi>{escape(node.title)}</bdi>, not written yet", ""
    flag = ' <span class="am-flag am-flag--withheld">not published</span>' * node.withheld
    link = f'" data-memory data-type="{escape(node.type)}" dir="auto">{escape(node.title)}</a>'
    return '<a href="', node.url + link + flag
