"""Make a project's page: where to start, its MEMORY.md, then the memories that this lacks."""

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.urls import segment
from mkdocs_agent_memory.core.view import Memory, Project
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.html import lists
from mkdocs_agent_memory.site.html.body import Body
from mkdocs_agent_memory.site.html.lists import ListPage, demoted, paged, panel_headings, rows
from mkdocs_agent_memory.site.html.prose import listed_keys
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.pages.instructions import context_route, listing_route
from mkdocs_agent_memory.site.pages.overview import last_change
from mkdocs_agent_memory.site.panels.load_limit import meter, with_cut
from mkdocs_agent_memory.site.site import Site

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
        menu, route = lists.projects(site, position), site.route(project)
        for page in paged(_unlisted(project), route):
            make = partial(_content, site, project, page, menu)
            yield Page(page.route, page.titled(project.name), make, findable=page.number == 1)


def _start_here(site: Site, project: Project) -> Markup:
    def citations(memory: Memory) -> int:
        return len(site.view.backlinks[memory.key])

    current = [memory for memory in project.memories if not memory.status]
    rules = [memory for memory in current if memory.type == "feedback"]
    cited = heapq.nlargest(_LISTED, filter(citations, current), key=citations)
    instructions = list(site.contexts.projects[project.id].instructions.values())
    limit = _LISTED if project.memories or project.indexes else _LISTED_ALONE
    return site.render(
        "start.html",
        project,
        project=project,
        instructions=instructions[:limit],
        instruction_count=len(instructions),
        listing=listing_route(project),
        explorer=context_route(project),
        rules=heapq.nlargest(_LISTED, rules, key=citations),
        rule_count=len(rules),
        cited=[(memory, citations(memory)) for memory in cited],
        # An index gets its new entries last, which decides between memories of one commit.
        newest=heapq.nlargest(_LISTED, reversed(current), key=lambda memory: memory.modified),
    )


def _unlisted(project: Project) -> list[Memory]:
    """List the memories to which no index on the page links, by type."""
    listed = {key for index in project.indexes for key in listed_keys(index)}
    others = (memory for memory in project.memories if memory.key not in listed)
    return sorted(others, key=lambda memory: labels.type_order(labels.type_of(memory)))


def _content(site: Site, project: Project, page: ListPage[Memory], menu: MenuItem) -> Content:
    is_first = page.number == 1
    features = FEATURES if is_first else ()
    start = _start_here(site, project) if is_first else ""
    above = [f.above_project(site, project) for f in features if f.above_project]
    below = [f.below_project(site, project) for f in features if f.below_project]
    indexes = list(_indexes(site, project)) if is_first else []
    lacked = all(memory.unindexed for memory in page.items)
    title = "Not in the index" if lacked else "More memories" if project.indexes else "Memories"
    listing = Heading(2, "am-memories", title, 0)
    groups = [
        (
            kind,
            Heading(3, f"am-type-{segment(kind)}", labels.type_label(kind), 0),
            rows(site, memories, page.route, with_project=False, with_type=False),
        )
        for kind, memories in groupby(page.items, labels.type_of)
    ]
    html = site.render(
        "project.html",
        page.route,
        project=project,
        page=page,
        counts=labels.type_counts(project.memories),
        changed=last_change(project),
        start=start,
        above=above,
        indexes=indexes,
        listing=listing,
        groups=groups,
        below=below,
    )
    toc = panel_headings([start, *above])
    for index in indexes:
        toc += (index.heading, *demoted(index.body.toc))
    toc += [listing, *(heading for _, heading, _ in groups)] if groups else []
    toc += panel_headings(below)
    return Content(html, toc, menu)


def _indexes(site: Site, project: Project) -> Iterator[_ShownIndex]:
    for number, index in enumerate(project.indexes, 1):
        is_named = labels.folder_label(index.folder) or len(project.indexes) > 1
        heading = Heading(
            2, f"am-index-{number}", labels.index_label(index) if is_named else "Index", 0
        )
        yield _ShownIndex(index, heading, meter(site, index), with_cut(site, index))
