"""The overview of all projects."""

import heapq
from collections.abc import Iterator
from datetime import datetime

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site import sidebar
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import type_counts
from mkdocs_agent_memory.site.outputs import Asset, Output, Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.rows import rows
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import ASSETS, Site
from mkdocs_agent_memory.site.toc import panel_headings

PROJECT_LIST = f"{ASSETS}/projects.js"
"""Every project, for the filter, which reaches beyond one page, and for the 404 page."""

_PROJECTS_PER_PAGE = 48
_RECENT = 10


def last_change(project: Project) -> datetime:
    """When the project last changed. An index's file time counts only if there is no other."""
    return project.changed or max(memory.modified for memory in project.memories or project.indexes)


def emit(site: Site) -> Iterator[Output]:
    memories = list(site.view.memories())
    projects = sorted(
        site.view.projects.values(),
        key=lambda project: (bool(project.memories), last_change(project)),
        reverse=True,
    )
    recent = heapq.nlargest(_RECENT, memories, key=lambda memory: memory.modified)
    menu = sidebar.projects(site, link_to_all=False)
    for page in paged(projects, "", _PROJECTS_PER_PAGE):
        is_first = page.number == 1
        html = site.render(
            "overview.html",
            page.route,
            page=page,
            cards=[_card(site, project, site.root(page.route)) for project in page.items],
            total=len(memories),
            counts=type_counts(memories),
            below=[f.below_overview(site) for f in FEATURES if f.below_overview and is_first],
            recent=rows(site, recent, page.route) if is_first and recent else None,
        )
        yield Page(
            page.route,
            page.titled("Overview"),
            html,
            toc=panel_headings([html]),
            sidebar=menu,
            in_menu=is_first,
            findable=is_first,
        )
    yield Asset(PROJECT_LIST, data_script([_record(site, project) for project in projects]))


def _card(site: Site, project: Project, root: str) -> Markup:
    counts, changed = type_counts(project.memories), last_change(project)
    return site.render("card.html", "", root=root, project=project, counts=counts, changed=changed)


def _record(site: Site, project: Project) -> dict[str, object]:
    return {
        "id": project.id,
        "name": project.name,
        "url": site.url(project),
        "memories": len(project.memories),
        "card": _card(site, project, ""),
    }
