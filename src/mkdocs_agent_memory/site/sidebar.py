"""The sidebar's sections. Each is bounded, so a page does not grow with the site."""

from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.outputs import MenuItem
from mkdocs_agent_memory.site.site import Site

MAX_PROJECTS = 20
MAX_MEMORIES = 9


def item(memory: Memory) -> MenuItem:
    return MenuItem(memory.title, Site.route(memory))


def projects(site: Site, position: int = 0) -> MenuItem:
    """The projects around the one at `position`."""
    everything = list(site.view.projects.values())
    nearby = everything[_window(len(everything), position, MAX_PROJECTS)]
    return MenuItem("Projects", children=[MenuItem(p.name, Site.route(p)) for p in nearby])


def neighbours(project: Project, items: list[MenuItem], position: int) -> MenuItem:
    """Of the items of a project's memories, those around the one at `position`."""
    total = len(items)
    index = MenuItem(f"All {total:,} memories" if total > 1 else "Index", Site.route(project))
    return MenuItem(project.name, children=(index, *items[_window(total, position, MAX_MEMORIES)]))


def _window(total: int, position: int, size: int) -> slice:
    start = max(0, min(position - size // 2, total - size))
    return slice(start, start + size)
