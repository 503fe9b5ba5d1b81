"""Graphs of the links between memories: around one memory, in a project, and of the whole site."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.graph import data, neighbourhood
from mkdocs_agent_memory.site.outputs import Asset, Output, Page
from mkdocs_agent_memory.site.scripts import library
from mkdocs_agent_memory.site.site import ASSETS, Site

ROUTE = "graph/"
_SITE_DATA = "graph/site.js"
_D3_MODULES = (  # each after those that it needs
    *("dispatch", "timer", "quadtree", "force"),
    *("selection", "drag", "color", "interpolate", "ease", "transition", "zoom"),
)


def emit(site: Site) -> Iterator[Output]:
    projects = [project for project in site.view.projects.values() if project.memories]
    make = site.planned("graph.html", ROUTE, data=_SITE_DATA, projects=projects, project=None)
    yield Page(ROUTE, "Graph", make, in_menu=True)
    modules = [f"d3-{name}-*/d3-{name}.min.js" for name in _D3_MODULES]
    yield Asset(f"{ASSETS}/graph-library.js", partial(library, "d3", *modules))
    yield Asset(_SITE_DATA, partial(data.of_site, site, projects))
    for project in projects:
        yield Asset(data.path(project), partial(data.of_project, site, project))


def project_panel(site: Site, project: Project) -> Markup | None:
    if not project.memories:
        return None
    return site.render("graph.html", project, data=data.path(project), project=project)


FEATURE = Feature(
    emit=emit,
    below_memory=neighbourhood.panel,
    below_project=project_panel,
    styles=("graph.css",),
    scripts=("graph.js",),
)
