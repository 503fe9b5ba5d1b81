"""The context page. Its script picks from the steps that are worked out here."""

from mkdocs_agent_memory.context.contexts import LABELS, ShownStep
from mkdocs_agent_memory.context.globs import expressions
from mkdocs_agent_memory.context.layers import select
from mkdocs_agent_memory.context.models import BUDGET
from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site.context.places import context_route, menu
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.load_limit import MAX_LINES, MAX_UNITS

_KIB = BUDGET // 1024
_ABOUT = {
    "claude": "Loads CLAUDE.md files with their imports, or AGENTS.md where there is none; then "
    f"rules; then the first {MAX_LINES} lines or {MAX_UNITS // 1000} KB of MEMORY.md.",
    "codex": f"Loads one AGENTS file from each folder, root first, until {_KIB} KiB are spent.",
    "apr": "Loads every file at the top of the memory folder, with no limit.",
    "layered": f"Loads AGENTS.md and CLAUDE.md from each folder, root first, until {_KIB} KiB are "
    "spent; then the .rules files that a touched folder names.",
}


def page(site: Site, project: Project) -> Page:
    context, route = site.contexts.projects[project.id], context_route(project)
    root = site.root(route)
    agents = {
        agent: {
            "about": _ABOUT[agent],
            "budget": BUDGET if agent in ("codex", "layered") else None,
            "steps": [_step(site, root, shown) for shown in plan],
        }
        for agent, plan in context.plans.items()
    }
    first = context.plans["claude"]
    routes = {id(shown.step.layer): shown.route for shown in first}
    html = site.render(
        "context.html",
        route,
        project=project,
        context=context,
        labels=LABELS,
        agents=agents,
        folders=sorted({"", *(s.step.folder for plan in context.plans.values() for s in plan)}),
        layers=[(one, routes[id(one)]) for one in select((s.step for s in first), "", ())],
    )
    description = f"What an agent loads in {project.name}."
    return Page(
        route, f"Context of {project.name}", html, description, sidebar=menu(site, project, [])
    )


def _step(site: Site, root: str, shown: ShownStep) -> dict[str, object]:
    step, layer = shown.step, shown.step.layer
    always = {"file": layer.file, "kind": layer.kind, "size": layer.size, "loaded": layer.loaded}
    optional = {
        "url": shown.route and root + site.url(shown.route),
        "lost": layer.status != "loaded" and layer.status,
        "line": layer.cut_line,
        "importer": layer.imported_by,
        "folder": step.folder,
        "globs": step.globs,
        "patterns": [pattern for glob in step.globs for pattern in expressions(glob)],
        "fallback": step.is_fallback,
        "withheld": shown.withheld,
    }
    return always | {key: value for key, value in optional.items() if value}
