"""Make each memory's page."""

import json
from collections.abc import Iterator
from functools import partial

from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site import for_agents, handbook
from mkdocs_agent_memory.site.html import lists, prose
from mkdocs_agent_memory.site.html.body import body
from mkdocs_agent_memory.site.labels import DATE_SOURCES, agent_label
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.pages import browse, graph
from mkdocs_agent_memory.site.panels import backlinks, history, related, review
from mkdocs_agent_memory.site.site import Site

_IN_SIDEBAR = 9
_TOPICS_IN_SIDEBAR = 14


def pages(site: Site) -> Iterator[Page]:
    for project in site.view.projects.values():
        items = [MenuItem(memory.title, site.route(memory)) for memory in project.memories]
        for position, memory in enumerate(project.memories):
            make = partial(_content, site, memory, items, position)
            summary = prose.summary_text(site, memory)
            yield Page(site.route(memory), memory.title, make, summary, findable=True)


def _content(site: Site, memory: Memory, items: list[MenuItem], position: int) -> Content:
    text, root = body(site, memory), site.root(memory)
    previous = items[position - 1] if position else None
    following = items[position + 1] if position + 1 < len(items) else None
    html = site.render(
        "memory.html",
        memory,
        memory=memory,
        project=site.project(memory),
        summary=memory.summary and prose.to_html(site, memory, memory.summary, root),
        properties=memory.properties and prose.to_html(site, memory, memory.properties, root),
        abstract=site.reviews.abstract(memory),
        body=text,
        agent=agent_label(memory.folder),
        date_source=DATE_SOURCES[memory.date_source],
        extra=[
            (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            for key, value in memory.extra.items()
        ],
        tags=browse.tag_links(site, memory),
        buttons=for_agents.buttons(site, memory),
        review=review.on_memory(site, memory),
        below=[
            backlinks.linked_from(site, memory),
            related.related_list(site, memory),
            graph.neighbourhood(site, memory),
            history.history_panel(site, memory),
        ],
        previous=previous,
        following=following,
    )
    topics, places = site.derived(_topics, site.project(memory))
    topic, at = places[memory.key]
    title, nearby = lists.window(topic, topics[topic], at, _IN_SIDEBAR)
    menu = site.derived(_topics_menu, site.project(memory), topic)
    return Content(html, text.toc, MenuItem(title, children=nearby), previous, following, menu)


def _topics_menu(site: Site, project: Project, around: str) -> MenuItem:
    """List a project's page and its topics, each of which leads to its first memory."""
    topics, total = site.derived(_topics, project)[0], len(project.memories)
    index = MenuItem(f"All {total:,} memories" if total > 1 else "Index", site.route(project))
    ways = [MenuItem(name, own[0].route) for name, own in topics.items() if len(topics) > 1]
    ways = lists.window("", ways, list(topics).index(around), _TOPICS_IN_SIDEBAR)[1]
    return MenuItem(project.name, children=(index, *ways))


def _topics(
    site: Site, project: Project
) -> tuple[dict[str, list[MenuItem]], dict[str, tuple[str, int]]]:
    """Return each topic's entries, and by a memory's key its topic and its position there."""
    outline = site.derived(handbook.outline, project)
    topics = {title: list(own) for title, own in outline.topics.items()}
    if outline.over:
        topics.setdefault(handbook.OVER, []).extend(outline.over)
    items = {name: [MenuItem(m.title, site.route(m)) for m in own] for name, own in topics.items()}
    return items, {m.key: (name, at) for name, own in topics.items() for at, m in enumerate(own)}
