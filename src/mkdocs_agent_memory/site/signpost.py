"""A page that keeps a URL working when its content is elsewhere."""

from collections.abc import Iterator

from mkdocs_agent_memory.context.instructions import instruction_key
from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.outputs import MenuItem, Page
from mkdocs_agent_memory.site.site import Site


def signpost(site: Site, route: str, title: str, reason: str, to: MenuItem) -> Page:
    html = site.render("signpost.html", route, title=title, reason=reason, to=to)
    return Page(route, title, html)


def to_symlinked_files(site: Site, project: Project) -> Iterator[Page]:
    """A signpost at each symlink's URL, which leads to its instruction file."""
    for one in site.contexts.projects[project.id].instructions.values():
        for alias in one.aliases:
            route = f"projects/{instruction_key(project.id, alias)}"
            yield signpost(site, route, alias, "It is a symlink.", MenuItem(one.file, one.route))
