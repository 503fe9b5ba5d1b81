"""Make the overview of all projects."""

import heapq
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from itertools import chain

from markupsafe import Markup

from mkdocs_agent_memory.core.view import Project
from mkdocs_agent_memory.site import handbook
from mkdocs_agent_memory.site.html import lists
from mkdocs_agent_memory.site.html.lists import ListPage, paged, panel_headings, rows
from mkdocs_agent_memory.site.labels import type_counts
from mkdocs_agent_memory.site.outputs import Asset, Content, Output, Page
from mkdocs_agent_memory.site.panels import findings
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import ASSETS, Site

PROJECT_LIST = f"{ASSETS}/projects.js"
"""Every project, for the filter, which reaches beyond one page, and for the 404 page."""

_PROJECTS_PER_PAGE = 48
_RECENT = 10
_MAX_TOPICS = 5


def last_change(project: Project) -> datetime:
    """Return when a project last changed. An index's time counts only if there is no other."""
    return project.changed or max(memory.modified for memory in project.memories or project.indexes)


def outputs(site: Site) -> Iterator[Output]:
    projects = sorted(
        site.view.projects.values(),
        key=lambda project: (bool(project.memories), last_change(project)),
        reverse=True,
    )
    for page in paged(projects, "", _PROJECTS_PER_PAGE):
        make, is_first = partial(_content, site, page), page.number == 1
        yield Page(page.route, page.titled("Overview"), make, in_menu=is_first, findable=is_first)
    yield Asset(PROJECT_LIST, lambda: data_script([_record(site, one) for one in projects]))


def _content(site: Site, page: ListPage[Project]) -> Content:
    memories, is_first = list(site.view.memories()), page.number == 1
    recent = heapq.nlargest(_RECENT, memories, key=lambda memory: memory.modified)
    html = site.render(
        "overview.html",
        page.route,
        page=page,
        cards=[_card(site, project, site.root(page.route)) for project in page.items],
        total=len(memories),
        counts=type_counts(memories),
        health=findings.on_overview(site) if is_first else None,
        authors=_team_authors(site) if is_first else [],
        recent=rows(site, recent, page.route) if is_first and recent else None,
    )
    return Content(html, panel_headings([html]), lists.projects(site, link_to_all=False))


def _team_authors(site: Site) -> list[tuple[str, int, date]]:
    """List a team folder's authors, each with a count of memories and the last day collected."""
    days: dict[str, date] = {}
    for project in site.view.projects.values():
        for folder in project.folders:
            if folder.author and folder.collected:
                days[folder.author] = max(folder.collected, days.get(folder.author, date.min))
    counts = Counter(memory.folder.author for memory in site.view.memories())
    return [(name, counts[name], days[name]) for name in sorted(days, key=str.casefold)]


def _card(site: Site, project: Project, root: str) -> Markup:
    counts, changed = type_counts(project.memories), last_change(project)
    values = {"project": project, "counts": counts, "changed": changed}
    return site.render("card.html", "", root=root, about=_about(site, project), **values)


def _about(site: Site, project: Project) -> str:
    """Say what a project is about: by its largest topics, or else by its most cited memories."""
    outline = site.derived(handbook.outline, project)
    names = sorted(outline.named, key=lambda title: -len(outline.topics[title]))
    if len(names) < 2 and not outline.has_abstracts:
        current = chain(*outline.topics.values())
        cited = heapq.nlargest(3, current, key=lambda one: len(site.view.backlinks[one.key]))
        names = [memory.title for memory in cited]
    return " · ".join(names[:_MAX_TOPICS])


def _record(site: Site, project: Project) -> dict[str, object]:
    return {
        "id": project.id,
        "name": project.name,
        "url": site.url(project),
        "memories": len(project.memories),
        "card": _card(site, project, ""),
    }
