"""The search page, and what the search index is made from."""

from collections.abc import Iterator

from mkdocs_agent_memory.search import Record
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.labels import type_of
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.site import Site

ROUTE = "search/"


def emit(site: Site) -> Iterator[Page]:
    yield Page(ROUTE, "Search", site.render("search.html", ROUTE), in_menu=True)


def records(site: Site) -> list[Record]:
    found = []
    for memory in site.view.files.values():
        project = site.project(memory)
        anchor = prose.id_prefix(site, memory) and f"#am-index-{project.indexes.index(memory) + 1}"
        found.append(
            Record(
                url=site.url(memory) + anchor,
                title=prose.title_of(site, memory),
                description=prose.summary_text(site, memory),
                text=prose.to_plain(site, memory.body),
                project=project.name,
                project_id=project.id,
                type="index" if memory.is_index else type_of(memory),
                author=memory.folder.author,
                agent=memory.folder.agent,
                modified=memory.modified,
                tags=memory.tags,
                withheld=bool(memory.withheld),
            )
        )
    for feature in FEATURES:
        found += feature.records(site) if feature.records else ()
    return found
