"""Make each memory's page."""

import json
from collections.abc import Iterator
from functools import partial

from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.html import lists, prose
from mkdocs_agent_memory.site.html.body import body
from mkdocs_agent_memory.site.labels import DATE_SOURCES
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.site import Site


def pages(site: Site) -> Iterator[Page]:
    for project in site.view.projects.values():
        items = [MenuItem(memory.title, site.route(memory)) for memory in project.memories]
        for position, memory in enumerate(project.memories):
            make = partial(_content, site, memory, items, position)
            summary = prose.summary_text(site, memory)
            yield Page(site.route(memory), memory.title, make, summary, findable=True)


def _content(site: Site, memory: Memory, items: list[MenuItem], position: int) -> Content:
    text = body(site, memory)
    previous = items[position - 1] if position else None
    following = items[position + 1] if position + 1 < len(items) else None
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
        facts=[f.facts(site, memory) for f in FEATURES if f.facts],
        actions=[f.actions(site, memory) for f in FEATURES if f.actions],
        above=[f.above_memory(site, memory) for f in FEATURES if f.above_memory],
        below=[f.below_memory(site, memory) for f in FEATURES if f.below_memory],
        previous=previous,
        following=following,
    )
    nearby = lists.neighbours(site.project(memory), items, position)
    return Content(html, text.toc, nearby, previous, following)
