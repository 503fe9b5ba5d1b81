"""A page for each instruction file, and the lists of them."""

from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import quote

from mkdocs_agent_memory.context.contexts import Instruction
from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.actions.panel import on_memory
from mkdocs_agent_memory.site.body import Body, body, changed_body
from mkdocs_agent_memory.site.context.places import context_route, listing_route, menu
from mkdocs_agent_memory.site.outputs import MenuItem, Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.sidebar import window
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


def pages(site: Site, project: Project) -> Iterator[Page]:
    files = site.contexts.projects[project.id].instructions
    every = list(files.values())
    importers: dict[str, list[Instruction]] = {}
    for one in every:
        for name in one.imports:
            importers.setdefault(name, []).append(one)
    for page in paged(every, listing_route(project)) if every else ():
        html = site.render("instructions.html", page.route, page=page, **_shared(project))
        title = page.titled(f"Instructions of {project.name}")
        yield Page(page.route, title, html, sidebar=menu(site, project, []))
    items = [MenuItem(one.file, one.route) for one in every]
    for position, one in enumerate(every):
        title, nearby = window(project.name, items, position, _IN_SIDEBAR)
        summary = prose.summary_text(site, one.content)
        text = _text(site, one, files)
        html = site.render(
            "instruction.html",
            one.route,
            instruction=one,
            summary=summary,
            body=text,
            notices=[on_memory(site, one.content)],
            imports=[files[name] for name in one.imports],
            importers=importers.get(one.file, []),
            **_shared(project),
        )
        sidebar = menu(site, project, nearby)._replace(title=title)
        yield Page(one.route, one.file, html, summary, text.toc, sidebar, findable=True)


def _shared(project: Project) -> dict[str, object]:
    return {
        "project": project,
        "rules": _RULES,
        "listing": listing_route(project),
        "explorer": context_route(project),
    }


def reader(one: Instruction) -> str:
    """A file that is for no one agent counts as Claude Code's, as a memory folder does."""
    if one.place and one.place.family in ("cursor", "copilot"):
        return one.place.family
    name = one.file.rpartition("/")[2]
    return "codex" if name.startswith("AGENTS.") else _READERS.get(name, "claude")


def _text(site: Site, one: Instruction, files: Mapping[str, Instruction]) -> Body:
    """It links to other instruction files itself, since the view knows only memories."""
    if not one.links:
        return body(site, one.content)
    document, links = one.content.body.document, {}
    for position, name in one.links.items():
        link, other = document.links[position], files[name]
        heading = prose.find_heading(other.content, link.fragment)
        href = site.root(one.route) + site.url(other.route)
        href += f"#{quote(heading.id)}" if heading else ""
        label = link.label_html or escape(heading.text if heading else other.file)
        links[position] = f'<a class="am-link" href="{href}">{label}</a>'
    return changed_body(site, one.content, document.parts, links)
