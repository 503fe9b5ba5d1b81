"""`llms.txt`, and each published memory as Markdown beside its page."""

import heapq
from collections.abc import Iterator
from urllib.parse import quote

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.markdown import files, links
from mkdocs_agent_memory.site.markdown.inline import escaped
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site

MAX_LISTED = 200
"""Projects, and memories, in `llms.txt`: an agent reads it whole."""


def emit(site: Site) -> Iterator[Asset]:
    yield Asset("llms.txt", "\n\n".join(_llms_txt(site)) + "\n")
    yield from files.markdown_files(site, _as_written)


def actions(site: Site, memory: Memory) -> Markup | None:
    if memory.withheld:
        return None
    # Not a template, which would cost more than the Markdown file. A quoted URL needs no escape.
    href = site.root(memory) + site.file_url(links.path_of(site, memory))
    return Markup(
        f'<span class="am-markdown"><a href="{href}" type="text/markdown">Markdown</a>'
        '<button type="button" aria-live="polite">Copy Markdown</button></span>'
    )


def below_overview(site: Site) -> Markup | None:
    return site.render("for-agents.html", "") if site.view.projects else None


def _as_written(site: Site, memory: Memory, title: str) -> str:
    text = links.with_links(site, memory, memory.body).rstrip() + "\n"
    if not memory.body.document.leading_h1:
        text = f"{files.heading(title)}\n\n{text}"
    if memory.is_index:
        return text
    fields = {
        "name": memory.name,
        "description": links.description(site, memory),
        "type": memory.type,
        "project": memory.folder.project,
        "author": memory.folder.author,
        "tags": memory.tags,
        "modified": memory.modified.isoformat(),
    }
    return files.frontmatter(fields) + text


def _llms_txt(site: Site) -> Iterator[str]:
    base = f"{site.site_url.rstrip('/')}/{site.file_url('')}" if site.site_url else ""
    projects = files.published_projects(site)
    memories = [memory for memory in site.view.memories() if not memory.withheld]

    def section(title: str, listed: list[Memory]) -> str:
        lines = (files.memory_line(site, m, base + quote(links.path_of(site, m))) for m in listed)
        return f"## {escaped(title)}\n\n" + "\n".join(lines)

    yield f"# {files.TITLE}"
    yield (
        f"> What coding agents have noted about {count(len(projects), 'project')}: "
        f"{count(len(memories), 'memory', 'memories')}, each in a Markdown file of its own."
    )
    if site.view.is_fallback:
        yield "This is sample memory: none was found in the sources."
    yield (
        "A project's file links to all of its memories. A memory says what held when it was "
        "written, so check its `modified` date. ‹masked› and ‹withheld› stand for removed text."
    )
    if projects:
        largest = heapq.nlargest(MAX_LISTED, projects, lambda project: len(project.memories))
        lines = [files.project_line(p, base + quote(links.project_path(p))) for p in largest]
        yield "## Projects\n\n" + "\n".join(lines)
    if len(memories) > MAX_LISTED:
        newest = heapq.nlargest(MAX_LISTED, memories, lambda memory: memory.modified)
        yield section("Recently changed", newest)
    else:
        for project in projects:
            if own := [memory for memory in project.memories if not memory.withheld]:
                yield section(project.name, own)
    yield (
        f"## Optional\n\n- [All projects]({base}{files.OVERVIEW})\n"
        f"- [Catalog]({base}catalog.json): every memory with its type, date and links, as JSON"
    )


FEATURE = Feature(
    emit=emit,
    actions=actions,
    below_overview=below_overview,
    styles=("for-agents.css",),
    scripts=("for-agents.js",),
)
