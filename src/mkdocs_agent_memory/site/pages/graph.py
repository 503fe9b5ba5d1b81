"""Make the graphs of links: around one memory, in a project, and of the whole site.

A memory's graph has its data as a list of links in the page, which is its text alternative too.
The script draws from that list, so the two cannot disagree.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.messages import cut_short
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.links.resolver import fold, is_attachment, is_reference, stem
from mkdocs_agent_memory.site.labels import type_counts, type_of, withheld_flag
from mkdocs_agent_memory.site.outputs import Asset, Output, Page
from mkdocs_agent_memory.site.scripts import data_script, library
from mkdocs_agent_memory.site.site import ASSETS, Site

_MAX_TITLE = 100

_MAX_DRAWN = 300
"""Nodes on screen at once. A site with more starts from its projects."""

_MAX_NEIGHBOURS = 16
_MAX_LINKS_READ = 64
"""Of each neighbour, to find those among the neighbours. One memory may link to thousands."""

_WAYS = {"out": "Links to", "in": "Linked from", "both": "Links to and from"}

_ROUTE = "graph/"
_SITE_DATA = "graph/site.js"
_D3_MODULES = (  # each after those that it needs
    *("dispatch", "timer", "quadtree", "force"),
    *("selection", "drag", "color", "interpolate", "ease", "transition", "zoom"),
)


class _GraphNode(NamedTuple):
    title: str
    type: str
    url: str
    """Relative to the site's root. Empty, as is the type, for an unwritten target."""
    withheld: bool = False


class _Network(NamedTuple):
    nodes: dict[str, _GraphNode]
    links: dict[str, tuple[str, ...]]
    """For each memory, the nodes that it links to."""


def outputs(site: Site) -> Iterator[Output]:
    projects = [project for project in site.view.projects.values() if project.memories]
    make = site.planned("graph.html", _ROUTE, data=_SITE_DATA, projects=projects, project=None)
    yield Page(_ROUTE, "Graph", make, in_menu=True)
    modules = [f"d3-{name}-*/d3-{name}.min.js" for name in _D3_MODULES]
    yield Asset(f"{ASSETS}/graph-library.js", partial(library, "d3", *modules))
    yield Asset(_SITE_DATA, partial(_site_data, site, projects))
    for project in projects:
        yield Asset(_data_path(project), partial(_project_data, site, project))


def project_graph(site: Site, project: Project) -> Markup | None:
    if not project.memories:
        return None
    return site.render("graph.html", project, data=_data_path(project), project=project)


def _network(site: Site) -> _Network:
    nodes: dict[str, _GraphNode] = {}
    links: dict[str, tuple[str, ...]] = {}
    for memory in site.view.memories():
        key, title = memory.key, cut_short(memory.title, _MAX_TITLE)
        nodes[key] = _GraphNode(title, type_of(memory), site.url(memory), bool(memory.withheld))
        unwritten: dict[str, None] = {}
        for prose in memory.prose():
            for link, target in prose.links():
                is_unwritten = target.kind == "missing" and not is_attachment(link)
                if is_unwritten and is_reference(link, in_index=False):
                    # No memory's key has a question mark.
                    other = f"{memory.folder.project}?{fold(stem(link.target)) or link.target}"
                    nodes.setdefault(other, _GraphNode(cut_short(link.target, _MAX_TITLE), "", ""))
                    unwritten[other] = None
        links[key] = (*site.view.links[key], *unwritten)
    return _Network(nodes, links)


def _data_path(project: Project) -> str:
    return f"graph/projects/{project.id}.js"


def _project_data(site: Site, project: Project) -> str:
    return _script(_memories(site, [project]))


def _site_data(site: Site, projects: Sequence[Project]) -> str:
    numbers = {project.id: number for number, project in enumerate(projects)}
    files = site.view.files
    crossings = Counter(
        (numbers[files[key].folder.project], numbers[files[other].folder.project])
        for key, others in site.view.links.items()
        for other in others
    )
    data: dict[str, object] = {
        "projects": [
            {
                "id": project.id,
                "name": project.name,
                "data": site.file_url(_data_path(project)),
                "counts": type_counts(project.memories),
            }
            for project in projects
        ],
        "crossings": [pair for pair in crossings if pair[0] != pair[1]],
    }
    if len(site.derived(_network).nodes) + len(projects) <= _MAX_DRAWN:
        data |= _memories(site, projects)
    return _script(data)


def _memories(site: Site, projects: Sequence[Project]) -> dict[str, object]:
    """List the projects' memories in turn, then whatever else those link to."""
    nodes, links = site.derived(_network)
    keys = [memory.key for project in projects for memory in project.memories]
    numbers = {key: number for number, key in enumerate(keys)}
    targets = [[numbers.setdefault(other, len(numbers)) for other in links[key]] for key in keys]
    return {"nodes": [nodes[key] for key in numbers], "targets": targets}


def _script(data: dict[str, object]) -> str:
    return data_script({**data, "limit": _MAX_DRAWN})


def neighbourhood(site: Site, memory: Memory) -> Markup | None:
    """Write the graph around a memory. A template would cost several times as much."""
    nodes, links = site.derived(_network)
    key = memory.key
    outgoing, backlinks = links[key], site.view.backlinks[key]
    if not outgoing and not backlinks:
        return None
    incoming = [backlink.source.key for backlink in backlinks]
    share = max(_MAX_NEIGHBOURS // 2, _MAX_NEIGHBOURS - len(incoming))
    around = list(dict.fromkeys((key, *outgoing[:share], *incoming, *outgoing[share:])))
    numbers = {other: str(number) for number, other in enumerate(around[: _MAX_NEIGHBOURS + 1])}
    sources, targets = set(incoming), set(outgoing)
    root, entries = site.root(memory), site.derived(_entries)
    items = []
    for other in around[1 : len(numbers)]:
        to = [numbers[k] for k in links.get(other, ())[:_MAX_LINKS_READ] if k in numbers]
        way = "out" if other not in sources else "both" if other in targets else "in"
        before, after = entries[other]
        items.append(
            f'<li data-way="{way}" data-to="{" ".join(to)}">{_WAYS[way]} '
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


def _entries(site: Site) -> dict[str, tuple[str, str]]:
    return {key: _entry(node) for key, node in site.derived(_network).nodes.items()}


def _entry(node: _GraphNode) -> tuple[str, str]:
    """Return a node's HTML before and after the way to the site's root."""
    if not node.url:
        return f"<bdi>{escape(node.title)}</bdi>, not written yet", ""
    flag = f" {withheld_flag()}" if node.withheld else ""
    link = f'" data-memory data-type="{escape(node.type)}" dir="auto">{escape(node.title)}</a>'
    return '<a href="', node.url + link + flag
