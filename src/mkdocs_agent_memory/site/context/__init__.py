"""A repository's instruction files, and what each agent loads of them."""

from collections.abc import Iterator

from mkdocs_agent_memory.site.context import explorer, instructions
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Page]:
    for project in site.view.projects.values():
        yield explorer.page(site, project)
        yield from instructions.pages(site, project)


FEATURE = Feature(
    emit=emit,
    styles=("context.css",),
    scripts=("context.js",),
)
