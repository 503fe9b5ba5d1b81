"""The sidebar's sections. Each is bounded, so a page does not grow with the site."""

from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.outputs import MenuItem
from mkdocs_agent_memory.site.site import Site

MAX_PROJECTS = 20
MAX_MEMORIES = 9


def item(memory: Memory) -> MenuItem:
    return MenuItem(memory.title, Site.route(memory))


def projects(site: Site, position: int = 0, *, link_to_all: bool = True) -> MenuItem:
    """The projects around the one at `position`."""
    every = site.derived(_project_items)
    title, nearby = window("Projects", every, position, MAX_PROJECTS)
    if link_to_all and len(nearby) < len(every):
        nearby.append(MenuItem(f"All {len(every):,} projects", ""))
    return MenuItem(title, children=nearby)


def neighbours(project: Project, items: list[MenuItem], position: int) -> MenuItem:
    """Of the items of a project's memories, those around the one at `position`."""
    total = len(items)
    index = MenuItem(f"All {total:,} memories" if total > 1 else "Index", Site.route(project))
    title, nearby = window(project.name, items, position, MAX_MEMORIES)
    return MenuItem(title, children=(index, *nearby))


def window(
    title: str, items: list[MenuItem], position: int, size: int
) -> tuple[str, list[MenuItem]]:
    """The items around the one at `position`, and a title that says so if they are not all."""
    start = max(0, min(position - size // 2, len(items) - size))
    counted = f"{title} ({size} of {len(items):,})" if len(items) > size else title
    return counted, items[start : start + size]


def _project_items(site: Site) -> list[MenuItem]:
    return [MenuItem(project.name, Site.route(project)) for project in site.view.projects.values()]
