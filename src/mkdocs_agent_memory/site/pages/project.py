"""Make a project's page: where to start, its memories by topic, and its MEMORY.md."""

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.urls import segment
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site import handbook, labels
from mkdocs_agent_memory.site.html import lists
from mkdocs_agent_memory.site.html.body import Body
from mkdocs_agent_memory.site.html.lists import ListPage, demoted, paged, panel_headings
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.pages import graph
from mkdocs_agent_memory.site.pages.instructions import context_route, listing_route
from mkdocs_agent_memory.site.pages.overview import last_change
from mkdocs_agent_memory.site.panels import review
from mkdocs_agent_memory.site.panels.load_limit import meter, with_cut
from mkdocs_agent_memory.site.site import Site

_ON_ONE_PAGE = 150
"""A project of up to this many memories is not split into pages."""
_RULES = 10
_LISTED = 5
_LISTED_ALONE = 20
"""Instruction files, where the project has nothing else to show."""


class _ShownIndex(NamedTuple):
    file: Memory
    heading: Heading
    meter: Markup
    body: Body


def pages(site: Site) -> Iterator[Page]:
    for position, project in enumerate(site.view.projects.values()):
        menu = lists.projects(site, position)
        for page in paged(project.memories, site.route(project), _page_size(project)):
            make = partial(_content, site, project, page, menu)
            yield Page(page.route, page.titled(project.name), make, findable=page.number == 1)


def _page_size(project: Project) -> int:
    return _ON_ONE_PAGE if len(project.memories) <= _ON_ONE_PAGE else lists.PAGE_SIZE


def _start_here(site: Site, project: Project) -> Markup:
    def citations(memory: Memory) -> int:
        return len(site.view.backlinks[memory.key])

    current = [memory for memory in project.memories if not site.reviews.why_over(memory)]
    rules = site.derived(handbook.standing_rules, project)
    cited = heapq.nlargest(_LISTED, filter(citations, current), key=citations)
    instructions = list(site.instructions(project).values())
    limit = _LISTED if project.memories or project.indexes else _LISTED_ALONE
    return site.render(
        "start.html",
        project,
        project=project,
        instructions=instructions[:limit],
        instruction_count=len(instructions),
        listing=listing_route(project),
        explorer=context_route(project),
        rules=_rows(site, rules[:_RULES], site.route(project), with_topic=True),
        shown_rules=sum(map(len, rules[:_RULES])),
        rule_count=sum(map(len, rules)),
        cited=[(memory, citations(memory)) for memory in cited],
        # An index gets its new entries last, which decides between memories of one commit.
        newest=heapq.nlargest(_LISTED, reversed(current), key=lambda memory: memory.modified),
    )


def _topics(
    site: Site, project: Project, page: ListPage[Memory]
) -> list[tuple[Heading, Markup, int]]:
    """Render a page's share of the topics and of what is over, less the rules above them."""
    outline, size = site.derived(handbook.outline, project), _page_size(project)
    topic_of = {m: title for title, own in outline.topics.items() for m in own}
    stated = set(chain(*site.derived(handbook.standing_rules, project)[:_RULES]))
    lessons = handbook.lessons(site, (memory for memory in topic_of if memory not in stated))
    # Each page takes as many memories as it would unjoined, so that none comes out empty.
    places = {memory: at // size + 1 for at, memory in enumerate((*topic_of, *outline.over))}
    own = [one for one in (*lessons, *([m] for m in outline.over)) if places[one[0]] == page.number]
    sections = []
    for title, group in groupby(own, lambda lesson: topic_of.get(lesson[0])):
        id_, listed = f"am-topic-{segment(title)}" if title else "am-over", list(group)
        heading = Heading(2, id_, title or handbook.OVER, 0)
        sections.append((heading, _rows(site, listed, page.route), len(listed)))
    return sections


def _rows(site: Site, lessons: list[list[Memory]], at: str, *, with_topic: bool = False) -> Markup:
    rows = [(lesson, handbook.line_of(site, lesson[0])) for lesson in lessons]
    return site.render("handbook.html", at, rows=rows, with_topic=with_topic) if rows else Markup()


def _content(site: Site, project: Project, page: ListPage[Memory], menu: MenuItem) -> Content:
    is_first = page.number == 1
    start = _start_here(site, project) if is_first else ""
    controls = review.on_project(site, project) if is_first else None
    links = graph.project_graph(site, project) if is_first else None
    indexes = list(_indexes(site, project)) if is_first else []
    topics = _topics(site, project, page)
    html = site.render(
        "project.html",
        page.route,
        project=project,
        page=page,
        counts=labels.type_counts(project.memories),
        changed=last_change(project),
        has_abstracts=site.derived(handbook.outline, project).has_abstracts,
        start=start,
        review=controls,
        topics=topics,
        indexes=indexes,
        graph=links,
    )
    toc = [*panel_headings([start, controls]), *(heading for heading, _, _ in topics)]
    for index in indexes:
        toc += (index.heading, *demoted(index.body.toc))
    return Content(html, toc + panel_headings([links]), menu)


def _indexes(site: Site, project: Project) -> Iterator[_ShownIndex]:
    for number, index in enumerate(project.indexes, 1):
        is_named = labels.folder_label(index.folder) or len(project.indexes) > 1
        heading = Heading(
            2, f"am-index-{number}", labels.index_label(index) if is_named else "Index", 0
        )
        yield _ShownIndex(index, heading, meter(site, index), with_cut(site, index))
