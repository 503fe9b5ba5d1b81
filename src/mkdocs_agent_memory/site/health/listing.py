"""The health page, and one like it for each project."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from mkdocs_agent_memory.checks import tally
from mkdocs_agent_memory.checks.rule import Rule
from mkdocs_agent_memory.checks.rules import RULES
from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.model.finding import Finding
from mkdocs_agent_memory.model.view import Project
from mkdocs_agent_memory.site import file_links
from mkdocs_agent_memory.site.health.citations import citations
from mkdocs_agent_memory.site.health.comparison import compare
from mkdocs_agent_memory.site.health.finding_index import (
    PAGE_SIZE,
    ROUTE,
    FindingIndex,
    url_in,
    worded,
)
from mkdocs_agent_memory.site.health.prompts import Prompts
from mkdocs_agent_memory.site.outputs import Output, Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.site import Site

MAX_PROMPTS = 20
"""On the health page. Every project has its own on its own page of findings."""


class FindingGroup(NamedTuple):
    """The findings of one rule and severity."""

    rule: Rule
    severity: str
    title: str
    id: str
    size: int
    url: str


def emit(site: Site) -> Iterator[Output]:
    """The health pages. A project keeps its own without findings: a reviewer may be on it."""
    finding_index = site.derived(FindingIndex)
    yield from _pages(site, site.health.findings, ROUTE, None)
    for id_, project in site.view.projects.items():
        yield from _pages(
            site, finding_index.by_project.get(id_, ()), finding_index.route(id_), project
        )
        yield site.derived(Prompts).data(project)


def _pages(
    site: Site, findings: Sequence[Finding], route: str, project: Project | None
) -> Iterator[Page]:
    groups = _groups(site, findings, route)
    title = f"Health of {project.name}" if project else "Health"
    summary = tally(finding.severity for finding in findings)
    for page in paged(list(enumerate(findings, 1)), route, PAGE_SIZE):
        sections = [
            (groups[kind], list(items))
            for kind, items in groupby(page.items, lambda item: _kind(item[1]))
        ]
        html = site.render(
            "health.html",
            page.route,
            page=page,
            title=page.titled(title),
            project=project,
            summary=summary,
            groups=groups.values(),
            sections=sections,
            prompts=list(_prompts(site, project)) if page.number == 1 else [],
            finding_index=site.derived(FindingIndex),
            worded=worded,
            compare=compare,
            citations=citations,
            links=file_links,
        )
        yield Page(
            page.route,
            page.titled(title),
            html,
            toc=[Heading(2, group.id, group.title, 0) for group, _ in sections],
            in_menu=page.route == ROUTE,
        )


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.severity


def _groups(
    site: Site, findings: Sequence[Finding], route: str
) -> dict[tuple[str, str], FindingGroup]:
    groups, position = {}, 0
    for (name, severity), members in groupby(findings, _kind):
        rule, size = RULES[name], len(list(members))
        title = rule.title if severity == rule.severity else f"{rule.title} elsewhere"
        id_ = f"am-{severity}-{name}"
        url = url_in(site, route, position, id_)
        groups[name, severity] = FindingGroup(rule, severity, title, id_, size, url)
        position += size
    return groups


def _prompts(site: Site, project: Project | None) -> Iterator[tuple[str, str, str]]:
    finding_index = site.derived(FindingIndex)
    for id_ in (
        [project.id] if project else islice(filter(None, finding_index.by_project), MAX_PROMPTS)
    ):
        if findings := finding_index.by_project.get(id_):
            yield id_, tally(f.severity for f in findings), site.derived(Prompts).text(id_)
