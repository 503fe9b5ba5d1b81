"""The files that a project's graph and the site's graph load."""

from collections import Counter
from collections.abc import Sequence

from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.graph.nodes import network
from mkdocs_agent_memory.site.labels import type_counts
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import Site

MAX_DRAWN = 300
"""Nodes on screen at once. A site with more starts from its projects."""


def path(project: Project) -> str:
    return f"graph/projects/{project.id}.js"


def of_project(site: Site, project: Project) -> str:
    return _script(_memories(site, [project]))


def of_site(site: Site, projects: Sequence[Project]) -> str:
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
                "data": site.file_url(path(project)),
                "counts": type_counts(project.memories),
            }
            for project in projects
        ],
        "crossings": [pair for pair in crossings if pair[0] != pair[1]],
    }
    if len(site.derived(network).nodes) + len(projects) <= MAX_DRAWN:
        data |= _memories(site, projects)
    return _script(data)


def _memories(site: Site, projects: Sequence[Project]) -> dict[str, object]:
    """The projects' memories in turn, then whatever else those link to."""
    nodes, links = site.derived(network)
    keys = [memory.key for project in projects for memory in project.memories]
    numbers = {key: number for number, key in enumerate(keys)}
    targets = [[numbers.setdefault(other, len(numbers)) for other in links[key]] for key in keys]
    return {"nodes": [nodes[key] for key in numbers], "targets": targets}


def _script(data: dict[str, object]) -> str:
    return data_script({**data, "limit": MAX_DRAWN})
