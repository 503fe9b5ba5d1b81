"""Make the page "What goes out". It says where secrets are, so only the local view has it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from mkdocs_agent_memory.audit.summary import Overview, ValueRow, counted
from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.privacy.withholding import HOLDS
from mkdocs_agent_memory.site.html.prose import line_fragment
from mkdocs_agent_memory.site.outputs import Content, Page
from mkdocs_agent_memory.site.site import Site

_ROUTE = "what-goes-out/"
_TITLE = "What goes out"
_SECTIONS = {
    "am-pending": "Pending",
    "am-projects": "Projects",
    "am-withheld": "Withheld",
    "am-masked": "Masked",
    "am-approved": "Published as written",
}


def pages(site: Site) -> Iterator[Page]:
    if site.audit:
        yield Page(_ROUTE, _TITLE, partial(_content, site, site.audit), in_menu=True)


def _content(site: Site, audit: Overview) -> Content:
    files = [*site.view.files.values(), *audit.instructions]
    out = [file for file in files if not file.withheld or file.withheld in HOLDS]
    withheld: dict[str, list[Memory]] = defaultdict(list)
    for file in files:
        if file.withheld:
            withheld[file.withheld].append(file)
    values: dict[str, dict[str, list[ValueRow]]] = defaultdict(dict)
    for row in audit.values:
        values[row.state].setdefault(row.kind, []).append(row)
    html = site.render(
        "outgoing.html",
        _ROUTE,
        sections=_SECTIONS,
        file_name=site.settings.audit and site.settings.audit.name,
        projects=audit.projects,
        unasked=audit.unasked,
        memories=sum(not memory.withheld for memory in site.view.memories()),
        instructions=[file for file in audit.instructions if not file.withheld],
        withheld=withheld,
        with_passages=[file for file in out if file.passages],
        secrets=[(file, hit) for file in out for hit in file.masked if hit.certain],
        values=values,
        counted=counted,
        line_fragment=line_fragment,
    )
    toc = [Heading(2, id_, title, 0) for id_, title in _SECTIONS.items()]
    return Content(html, toc)
