"""A project's page: its MEMORY.md, then every memory by type."""

from collections.abc import Iterator
from itertools import groupby

from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site import sidebar
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.health.load import meter, with_cut
from mkdocs_agent_memory.site.labels import folder_label, type_counts, type_of, type_order
from mkdocs_agent_memory.site.outputs import MenuItem, Page
from mkdocs_agent_memory.site.pages.overview import last_change
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.rows import rows
from mkdocs_agent_memory.site.site import Site

_LISTING = Heading(2, "am-memories", "All memories", 0)


def emit(site: Site) -> Iterator[Page]:
    for position, project in enumerate(site.view.projects.values()):
        yield from _pages(site, project, sidebar.projects(site, position))


def _pages(site: Site, project: Project, menu: MenuItem) -> Iterator[Page]:
    by_type = sorted(project.memories, key=lambda memory: type_order(type_of(memory)))
    counts, changed = type_counts(by_type), last_change(project)
    for page in paged(by_type, site.route(project)):
        is_first = page.number == 1
        indexes, toc = [], list[Heading]()
        for number, index in enumerate(project.indexes if is_first else ()):
            text = with_cut(site, index)
            label = folder_label(index.folder)
            heading = None
            if label or len(project.indexes) > 1:
                title = " · ".join(filter(None, (label, index.file)))
                heading = Heading(2, f"am-index-{number + 1}", title, 0)
            toc += [heading] if heading else text.toc
            indexes.append((index, heading, meter(site, index), text))
        groups = [
            (kind, rows(site, memories, page.route, with_project=False, with_type=False))
            for kind, memories in groupby(page.items, type_of)
        ]
        html = site.render(
            "project.html",
            page.route,
            project=project,
            page=page,
            counts=counts,
            changed=changed,
            indexes=indexes,
            groups=groups,
            above=[
                f.above_project(site, project) for f in FEATURES if f.above_project and is_first
            ],
            below=[
                f.below_project(site, project) for f in FEATURES if f.below_project and is_first
            ],
        )
        toc += [_LISTING] if groups and toc else []
        title = page.titled(project.name)
        yield Page(page.route, title, html, toc=toc, sidebar=menu, findable=is_first)
