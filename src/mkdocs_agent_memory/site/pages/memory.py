"""A memory's page."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import prose, sidebar
from mkdocs_agent_memory.site.body import Body, body
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import DATE_SOURCES
from mkdocs_agent_memory.site.outputs import MenuItem, Page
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


def emit(site: Site) -> Iterator[Page]:
    facts = [feature.facts for feature in FEATURES if feature.facts]
    actions = [feature.actions for feature in FEATURES if feature.actions]
    above = [feature.above_memory for feature in FEATURES if feature.above_memory]
    below = [feature.below_memory for feature in FEATURES if feature.below_memory]
    for project in site.view.projects.values():
        items = [sidebar.item(memory) for memory in project.memories]
        for position, memory in enumerate(project.memories):
            text = body(site, memory)
            around = _Surroundings(
                facts=tuple([panel(site, memory) for panel in facts]),
                actions=tuple([panel(site, memory) for panel in actions]),
                above=tuple([panel(site, memory) for panel in above]),
                below=tuple([panel(site, memory) for panel in below]),
                previous=items[position - 1] if position else None,
                following=items[position + 1] if position + 1 < len(items) else None,
                sidebar=sidebar.neighbours(project, items, position),
            )
            yield site.cached(_page, memory, text, around)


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
    return Page(
        site.route(memory),
        memory.title,
        html,
        description=prose.summary_text(site, memory),
        toc=text.toc,
        sidebar=around.sidebar,
        previous=around.previous,
        next=around.following,
        findable=True,
    )
