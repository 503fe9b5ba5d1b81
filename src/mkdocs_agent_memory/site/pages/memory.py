"""A memory's page."""

import json
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.view import Project
from mkdocs_agent_memory.site import prose, sidebar
from mkdocs_agent_memory.site.body import body
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import DATE_SOURCES
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Page]:
    for project in site.view.projects.values():
        for position in range(len(project.memories)):
            yield _page(site, project, position)


def _page(site: Site, project: Project, position: int) -> Page:
    memories = project.memories
    memory = memories[position]
    previous = sidebar.item(memories[position - 1]) if position else None
    following = sidebar.item(memories[position + 1]) if position + 1 < len(memories) else None
    text = body(site, memory)
    html = site.render(
        "memory.html",
        memory,
        memory=memory,
        project=project,
        summary=memory.summary and prose.to_html(site, memory, memory.summary, site.root(memory)),
        body=text,
        date_source=DATE_SOURCES[memory.date_source],
        extra=[
            (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            for key, value in memory.extra.items()
        ],
        facts=[f.facts(site, memory) for f in FEATURES if f.facts],
        above=[f.above_memory(site, memory) for f in FEATURES if f.above_memory],
        below=[f.below_memory(site, memory) for f in FEATURES if f.below_memory],
        previous=previous,
        following=following,
    )
    return Page(
        site.route(memory),
        memory.title,
        html,
        description=prose.summary_text(site, memory),
        toc=text.toc,
        sidebar=sidebar.neighbours(project, position),
        previous=previous,
        next=following,
        findable=True,
    )
