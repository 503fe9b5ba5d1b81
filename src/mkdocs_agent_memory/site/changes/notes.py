"""What a row says beside its diff: the file's findings, and what to compare it with."""

from markupsafe import Markup

from mkdocs_agent_memory.checks.related import Related
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import file_links
from mkdocs_agent_memory.site.changes.parts import macros
from mkdocs_agent_memory.site.health.finding_index import FindingIndex
from mkdocs_agent_memory.site.health.notices import next_step, told
from mkdocs_agent_memory.site.site import Site

MAX_FINDINGS = 2


def findings(site: Site, file: Memory) -> Markup:
    """The HTML of a file's first findings, with links relative to the site's root."""
    finding_index = site.derived(FindingIndex)
    if not (found := finding_index.by_file.get(file.key)):
        return Markup()
    items = tuple(
        (
            finding.severity,
            finding.rule,
            told(site, finding, file, ""),
            next_step(site, finding, at),
        )
        for finding, at in found[:MAX_FINDINGS]
    )
    url = site.url(finding_index.route(file.folder.project))
    return Markup(macros().findings(items, len(found), url))


def compare_with(site: Site, memory: Memory) -> list[tuple[str, str, str]]:
    """The title, URL and opening words of each nearby memory or passage."""
    nearby = []
    for place, line, quote in site.derived(_related).of(memory):
        if file := file_links.file_at(site, place):
            url = file_links.line_url(site, file, line) if place.root else site.url(file)
            nearby.append((file_links.title(site, file), url, quote))
    return nearby


def _related(site: Site) -> Related:
    return Related(site.view, site.contexts, site.similar.result(), site.cache)
