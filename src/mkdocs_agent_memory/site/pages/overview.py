"""The overview of all projects."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import type_counts
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.rows import rows
from mkdocs_agent_memory.site.site import Site

_PROJECTS_PER_PAGE = 48
_RECENT = 10


class Card(NamedTuple):
    project: Project
    counts: list[tuple[str, int]]
    changed: datetime


def last_change(project: Project) -> datetime:
    """An index's file time says little, so it counts only where there is nothing else."""
    return project.changed or max(memory.modified for memory in project.memories or project.indexes)


def emit(site: Site) -> Iterator[Page]:
    memories = list(site.view.memories())
    cards = [Card(p, type_counts(p.memories), last_change(p)) for p in site.view.projects.values()]
    cards.sort(key=lambda card: card.changed, reverse=True)
    recent = heapq.nlargest(_RECENT, memories, key=lambda memory: memory.modified)
    for page in paged(cards, "", _PROJECTS_PER_PAGE):
        is_first = page.number == 1
        html = site.render(
            "overview.html",
            page.route,
            page=page,
            total=len(memories),
            counts=type_counts(memories),
            below=[f.below_overview(site) for f in FEATURES if f.below_overview and is_first],
            recent=rows(site, recent, page.route) if is_first and recent else None,
        )
        yield Page(page.route, page.titled("Overview"), html, in_menu=is_first, findable=is_first)
