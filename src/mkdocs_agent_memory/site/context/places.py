"""Where a project's context and instructions are on the site."""

from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.outputs import MenuItem
from mkdocs_agent_memory.site.site import Site


def context_route(project: Project) -> str:
    return f"projects/{project.id}/loaded--context"


def listing_route(project: Project) -> str:
    return f"projects/{project.id}/repo--files/"


def menu(site: Site, project: Project, nearby: list[MenuItem]) -> MenuItem:
    items = [MenuItem("Project", site.route(project)), MenuItem("Context", context_route(project))]
    if site.contexts.projects[project.id].instructions:
        items.append(MenuItem("All instructions", listing_route(project)))
    return MenuItem(project.name, children=[*items, *nearby])
