"""A memory's page."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose, sidebar
from mkdocs_agent_memory.site.body import Body, body
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import DATE_SOURCES
from mkdocs_agent_memory.site.outputs import MenuItem, Page, PlannedPage
from mkdocs_agent_memory.site.site import Site


class _Surroundings(NamedTuple):
    """All of a page that depends on more than the memory and those it links to."""

    facts: tuple[Markup | None, ...]
    actions: tuple[Markup | None, ...]
    above: tuple[Markup | None, ...]
    below: tuple[Markup | None, ...]
    previous: MenuItem | None
    following: MenuItem | None
    sidebar: MenuItem


def emit(site: Site) -> Iterator[PlannedPage]:
    for project in site.view.projects.values():
        items = [sidebar.item(memory) for memory in project.memories]
        for position, memory in enumerate(project.memories):
            yield PlannedPage(_outline(site, memory), partial(_make, site, memory, items, position))


def _outline(site: Site, memory: Memory) -> Page:
    return Page(
        site.route(memory), memory.title, "", prose.summary_text(site, memory), findable=True
    )


def _make(site: Site, memory: Memory, items: list[MenuItem], position: int) -> Page:
    around = _Surroundings(
        facts=tuple([f.facts(site, memory) for f in FEATURES if f.facts]),
        actions=tuple([f.actions(site, memory) for f in FEATURES if f.actions]),
        above=tuple([f.above_memory(site, memory) for f in FEATURES if f.above_memory]),
        below=tuple([f.below_memory(site, memory) for f in FEATURES if f.below_memory]),
        previous=items[position - 1] if position else None,
        following=items[position + 1] if position + 1 < len(items) else None,
        sidebar=sidebar.neighbours(site.project(memory), items, position),
    )
    return site.cached(_page, memory, body(site, memory), around)


def _page(site: Site, memory: Memory, text: Body, around: _Surroundings) -> Page:
    html = site.render(
        "memory.html",
        memory,
        memory=memory,
        project=site.project(memory),
        summary=memory.summary and prose.to_html(site, memory, memory.summary, site.root(memory)),
        body=text,
        date_source=DATE_SOURCES[memory.date_source],
        extra=[
            (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            for key, value in memory.extra.items()
        ],
        **around._asdict(),
    )
    return replace(
        _outline(site, memory),
        html=html,
        toc=text.toc,
        sidebar=around.sidebar,
        previous=around.previous,
        next=around.following,
    )
