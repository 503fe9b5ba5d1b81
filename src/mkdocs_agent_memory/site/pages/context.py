"""Make the page of what an agent loads. Its script picks from the steps worked out here."""

from collections.abc import Iterator
from functools import partial

from mkdocs_agent_memory.core.source import MAIN_AGENTS
from mkdocs_agent_memory.core.view import Project
from mkdocs_agent_memory.instructions.codex import BUDGET
from mkdocs_agent_memory.instructions.contexts import LABELS, Instruction, ProjectContext, ShownStep
from mkdocs_agent_memory.instructions.globs import expressions
from mkdocs_agent_memory.instructions.layers import Kind, select
from mkdocs_agent_memory.site.outputs import Content, Page
from mkdocs_agent_memory.site.pages import instructions
from mkdocs_agent_memory.site.pages.instructions import context_route, menu
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.notes import MAX_LINES, MAX_UNITS

_KIB = BUDGET // 1024
_ABOUT = {
    "claude": "Loads CLAUDE.md files with their imports, or AGENTS.md where there is none; then "
    f"rules; then the first {MAX_LINES} lines or {MAX_UNITS:,} characters of MEMORY.md.",
    "codex": f"Loads one AGENTS file from each folder, root first, until {_KIB} KiB are spent.",
    "apr": "Loads every file at the top of the memory folder, with no limit.",
    "layered": f"Loads AGENTS.md and CLAUDE.md from each folder, root first, until {_KIB} KiB are "
    "spent; then the .rules files that a touched folder names.",
}


def pages(site: Site) -> Iterator[Page]:
    for project in site.view.projects.values():
        title, about = f"Context of {project.name}", f"What an agent loads in {project.name}."
        yield Page(context_route(project), title, partial(_content, site, project), about)
        yield from instructions.pages(site, project)


def _content(site: Site, project: Project) -> Content:
    context, route = site.contexts.projects[project.id], context_route(project)
    root = site.root(route)
    agents = {
        agent: {
            "label": LABELS[agent],
            "about": _ABOUT[agent],
            "budget": BUDGET if agent in ("codex", "layered") else None,
            "steps": [_step(site, root, shown) for shown in plan],
            "memory": _unloaded_memory(project, context, agent),
            "needsRoot": _needs_root(context, agent),
        }
        for agent, plan in context.plans.items()
    }
    files = [
        {"file": one.file, "size": one.size, "url": root + site.url(one.route)}
        | {"kind": _kind(one), "withheld": bool(one.content.withheld)}
        for one in context.instructions.values()
    ]
    names = [project.name, project.id, (project.remote or project.id).rpartition("/")[2]]
    first = context.plans["claude"]
    routes = {id(shown.step.layer): shown.route for shown in first}
    html = site.render(
        "context.html",
        route,
        project=project,
        context=context,
        labels=LABELS,
        data={"agents": agents, "files": files, "names": list(dict.fromkeys(names))},
        folders=sorted({"", *(s.step.folder for plan in context.plans.values() for s in plan)}),
        layers=[(one, routes[id(one)]) for one in select((s.step for s in first), "", ())],
    )
    return Content(html, sidebar=menu(site, project, []))


def _needs_root(context: ProjectContext, agent: str) -> bool:
    """Say whether the command would take another root. Outside git, Codex has none."""
    is_elsewhere = context.has_repository and not context.is_git_root
    return is_elsewhere and (agent != "codex" or context.is_in_git)


def _kind(one: Instruction) -> Kind:
    if not one.place:
        return "import"
    return "instructions" if one.place.family == "instructions" else "rule"


def _unloaded_memory(project: Project, context: ProjectContext, agent: str) -> str:
    """Say why the agent does not load all of the project's memory, or nothing if it does."""
    loaded = {
        name: sum(shown.step.layer.kind == "memory" for shown in context.plans[name])
        for name in MAIN_AGENTS
    }
    label = LABELS[agent]
    if loaded.get(agent, 0) == len(project.memories) + len(project.indexes):
        return ""
    if agent not in MAIN_AGENTS:
        return f"{label} loads no project's memory folder."
    if loaded[agent]:
        return "The other files are read only when the agent asks for them."
    if agent == "claude" and not project.indexes:
        return "There is no MEMORY.md, which is all that Claude Code loads of a memory folder."
    return (
        f"It is not in the folder that {label} keeps for this project. Memory that is in a "
        "repository, or is another agent's or a subagent's, does not load by itself."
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
        "base": step.base,
        "fallback": step.is_fallback,
        "onTouch": step.on_touch and bool(step.folder),
        "onlyHere": step.only_here,
        "skipped": step.skipped,
        "withheld": shown.withheld,
    }
    return always | {key: value for key, value in optional.items() if value}
