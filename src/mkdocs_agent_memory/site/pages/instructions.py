"""Make a page for each instruction file, and the lists of them."""

from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from urllib.parse import quote

from mkdocs_agent_memory.core.view import Project
from mkdocs_agent_memory.instructions.compiling import instruction_key
from mkdocs_agent_memory.instructions.contexts import Instruction
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.html.body import Body, body
from mkdocs_agent_memory.site.html.lists import paged, window
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.panels.review import on_memory
from mkdocs_agent_memory.site.site import Site

TYPE = "instructions"

_IN_SIDEBAR = 9
_RULES = {
    "claude": "Claude Code rule",
    "cursor": "Cursor rule",
    "copilot": "Copilot rule",
    "layered": "Layered rule",
}
_READERS = {
    "GEMINI.md": "gemini",
    "QWEN.md": "qwen",
    "copilot-instructions.md": "copilot",
}


def context_route(project: Project) -> str:
    return f"projects/{project.id}/loaded--context"


def listing_route(project: Project) -> str:
    return f"projects/{project.id}/repo--files/"


def menu(site: Site, project: Project, nearby: list[MenuItem]) -> MenuItem:
    items = [MenuItem("Project", site.route(project)), MenuItem("Context", context_route(project))]
    if site.instructions(project):
        items.append(MenuItem("All instructions", listing_route(project)))
    return MenuItem(project.name, children=[*items, *nearby])


def pages(site: Site, project: Project) -> Iterator[Page]:
    every = list(site.instructions(project).values())
    for page in paged(every, listing_route(project)) if every else ():
        sidebar, values = menu(site, project, []), _shared(project)
        make = site.planned("instructions.html", page.route, sidebar, page=page, **values)
        yield Page(page.route, page.titled(f"Instructions of {project.name}"), make)
    items = [MenuItem(one.file, one.route) for one in every]
    for position, one in enumerate(every):
        title, nearby = window(project.name, items, position, _IN_SIDEBAR)
        sidebar = menu(site, project, nearby)._replace(title=title)
        make = partial(_content, site, project, one, sidebar)
        yield Page(one.route, one.file, make, prose.summary_text(site, one.content), findable=True)
        for alias in one.aliases:  # a symlink's URL leads to its file
            route = f"projects/{instruction_key(project.id, alias)}"
            yield Page(route, alias, site.planned("symlink.html", route, title=alias, to=one))


def reader(one: Instruction) -> str:
    """Name the agent that reads a file. As with a memory folder, the default is Claude Code."""
    if one.place and one.place.family in ("cursor", "copilot"):
        return one.place.family
    name = one.file.rpartition("/")[2]
    return "codex" if name.startswith("AGENTS.") else _READERS.get(name, "claude")


def _content(site: Site, project: Project, one: Instruction, sidebar: MenuItem) -> Content:
    files = site.instructions(project)
    text = _text(site, one, files)
    html = site.render(
        "instruction.html",
        one.route,
        instruction=one,
        summary=prose.summary_text(site, one.content),
        body=text,
        review=on_memory(site, one.content),
        imports=[files[name] for name in one.imports],
        importers=[other for other in files.values() if one.file in other.imports],
        **_shared(project),
    )
    return Content(html, text.toc, sidebar)


def _shared(project: Project) -> dict[str, object]:
    return {
        "project": project,
        "rules": _RULES,
        "listing": listing_route(project),
        "explorer": context_route(project),
    }


def _text(site: Site, one: Instruction, files: Mapping[str, Instruction]) -> Body:
    """Render the text with its links to other instruction files, which the view does not know."""
    document, links = one.content.body.document, {}
    for position, name in one.links.items():
        link, other = document.links[position], files[name]
        heading = prose.find_heading(other.content, link.fragment)
        href = site.root(one.route) + site.url(other.route)
        href += f"#{quote(heading.id)}" if heading else ""
        label = link.label_html or escape(heading.text if heading else other.file)
        links[position] = f'<a class="am-link" href="{href}">{label}</a>'
    return body(site, one.content, links=links)
