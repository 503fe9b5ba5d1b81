"""Links to what a finding rests on: its evidence, and a commit."""

from collections.abc import Iterator

from markupsafe import Markup

from mkdocs_agent_memory.links.remotes import web_url
from mkdocs_agent_memory.model.finding import Finding
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import file_links
from mkdocs_agent_memory.site.site import Site

_LINK = Markup(' <a class="am-cite" href="{}" title="{}" dir="auto">{}</a>')
_COMMIT = Markup(' <a class="am-cite" href="{}/commit/{}" rel="noopener noreferrer">{}</a>')


def citations(site: Site, finding: Finding, root: str, about: Memory | None = None) -> Markup:
    """`root` is that of the page. Without one, the links stay within the site.

    `about` is the file beside which the finding stands, whose name goes without saying.
    """
    return Markup().join(_links(site, finding, root, about))


def _links(site: Site, finding: Finding, root: str, about: Memory | None) -> Iterator[Markup]:
    for place, line, quote in finding.evidence:
        if file := file_links.file_at(site, place):
            url = root + file_links.line_url(site, file, line)
            label = f"line {line}" if file is about else f"{place.file}:{line}"
            yield _LINK.format(url, quote, label)
    project = site.view.projects.get(finding.place.project)
    if root and finding.commit and (host := web_url(project.remote if project else None)):
        yield _COMMIT.format(host, finding.commit, f"commit {finding.commit[:7]}")
