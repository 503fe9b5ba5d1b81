"""Make the health pages, and each project's fix prompt."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from mkdocs_agent_memory.checks.rule import Rule
from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.checks.run import REVIEWED, section_of
from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.report import Finding
from mkdocs_agent_memory.core.view import Project
from mkdocs_agent_memory.site.fix_prompt import FLAG_ADVICE, file_record, for_project
from mkdocs_agent_memory.site.html import file_links
from mkdocs_agent_memory.site.html.lists import PAGE_SIZE, ListPage, paged
from mkdocs_agent_memory.site.outputs import Asset, Content, Output, Page
from mkdocs_agent_memory.site.panels.comparison import compare
from mkdocs_agent_memory.site.panels.findings import (
    ROUTE,
    TALLY,
    citations,
    counted,
    health_route,
    reviewed,
    url_in,
)
from mkdocs_agent_memory.site.panels.review import fingerprint
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import Site

_MAX_PROMPTS = 20
"""On the health page. Every project has its own on its own page of findings."""
_FROM_REVIEWS = Rule(
    *REVIEWED,
    title="Found in reviews",
    reason="What people and their agents have concluded, by memory, the most misleading first.",
    fix="Mend the memory, or dismiss an agent's finding with `agent-memory mark --dismiss ID`.",
)


class _FindingGroup(NamedTuple):
    """The findings of one rule and severity."""

    rule: Rule
    severity: str
    title: str
    id: str
    size: int
    url: str


def first_pages(site: Site) -> Iterator[Output]:
    """List the health pages. A project keeps its own without findings: a reviewer may be on it."""
    yield Page(ROUTE, "Health", partial(_content, site, None, 1), in_menu=True)
    if not site.view.published:
        yield Asset(TALLY, lambda: data_script(counted(site.findings.all)))
    for project in site.view.projects.values():
        yield Page(
            health_route(site, project.id), _title(project), partial(_content, site, project, 1)
        )


def late_outputs(site: Site) -> Iterator[Output]:
    for id_, one in site.view.projects.items():
        yield Asset(f"projects/{id_}/fix--prompt.js", partial(_prompt_data, site, one))
    for project in (None, *site.view.projects.values()):
        for page in _pages(site, project)[1:]:
            make = partial(_content, site, project, page.number)
            yield Page(page.route, page.titled(_title(project)), make)


def _title(project: Project | None) -> str:
    return f"Health of {project.name}" if project else "Health"


def _findings(site: Site, project: Project | None) -> Sequence[Finding]:
    return site.findings.by_project.get(project.id, ()) if project else site.findings.all


def _pages(site: Site, project: Project | None) -> list[ListPage[Finding]]:
    route = health_route(site, project.id) if project else ROUTE
    return list(paged(_findings(site, project), route))


def _content(site: Site, project: Project | None, number: int) -> Content:
    findings, page = _findings(site, project), _pages(site, project)[number - 1]
    groups = _groups(site, findings, page.first_route)
    numbered = enumerate(page.items, (number - 1) * PAGE_SIZE + 1)
    by_section = groupby(numbered, lambda one: section_of(one[1]))
    sections = [(groups[kind], list(items)) for kind, items in by_section]
    html = site.render(
        "health.html",
        page.route,
        page=page,
        title=page.titled(_title(project)),
        project=project,
        summary=counted(findings),
        groups=groups.values(),
        sections=sections,
        prompts=list(_prompts(site, project)) if number == 1 else [],
        health_route=health_route,
        compare=compare,
        citations=citations,
        reviewed=reviewed,
        links=file_links,
    )
    return Content(html, [Heading(2, group.id, group.title, 0) for group, _ in sections])


def _groups(
    site: Site, findings: Sequence[Finding], route: str
) -> dict[tuple[str, str], _FindingGroup]:
    groups, position = {}, 0
    for (name, severity), members in groupby(findings, section_of):
        rule = _FROM_REVIEWS if (name, severity) == REVIEWED else RULES[name]
        size = len(list(members))
        title = rule.title if severity == rule.severity else f"{rule.title} elsewhere"
        id_ = f"am-{severity}-{name}"
        url = url_in(site, route, position, id_)
        groups[name, severity] = _FindingGroup(rule, severity, title, id_, size, url)
        position += size
    return groups


def _prompts(site: Site, project: Project | None) -> Iterator[tuple[str, str, str]]:
    by_project = site.findings.by_project
    for id_ in [project.id] if project else islice(filter(None, by_project), _MAX_PROMPTS):
        if findings := by_project.get(id_):
            yield id_, counted(findings), site.derived(for_project, id_)


def _prompt_data(site: Site, project: Project) -> str:
    """Write the script from which the browser adds a reviewer's flags to a project's prompt."""
    instructions = site.instructions(project).values()
    files = {
        file.key: (
            file_links.title(site, file),
            site.url(file),
            site.derived(fingerprint, file),
            file_record(site, file),
        )
        for file in (*project.indexes, *project.memories, *(one.content for one in instructions))
    }
    text = site.derived(for_project, project.id)
    return data_script(
        {"name": project.name, "prompt": text, "advice": FLAG_ADVICE, "files": files}
    )
