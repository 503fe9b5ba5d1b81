"""Write `llms.txt`, and each published memory and instruction file as Markdown beside its page."""

import heapq
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest
from urllib.parse import quote

from markupsafe import Markup

from mkdocs_agent_memory.core.messages import count
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.labels import finding_line, verdict_line
from mkdocs_agent_memory.site.markdown import files
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site

_MAX_LISTED = 200
"""Projects, instruction files, and memories, in `llms.txt`: an agent reads it whole."""

_MARKUP = re.compile(r"[\\`*\[\]<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def emit(site: Site) -> Iterator[Asset]:
    yield Asset("llms.txt", lambda: "\n\n".join(_llms_txt(site)) + "\n")
    yield from files.markdown_files(site, _as_written, _escaped)
    for file in chain(*_instructions(site)):
        yield Asset(files.path_of(site, file), partial(_instruction_as_written, site, file))


def buttons(site: Site, memory: Memory) -> Markup | None:
    if memory.withheld:
        return None
    # Not a template, which would cost more than the Markdown file. A quoted URL needs no escape.
    href = site.root(memory) + site.file_url(files.path_of(site, memory))
    return Markup(
        f'<span class="am-markdown"><a href="{href}" type="text/markdown">Markdown</a>'
        '<button type="button" aria-live="polite">Copy Markdown</button></span>'
    )


def _escaped(text: str) -> str:
    """Escape only what CommonMark needs, and by backslash, since an agent reads the source."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _instructions(site: Site) -> list[list[Memory]]:
    """List the published instruction files of each project, the general ones first."""
    projects = map(site.instructions, site.view.projects.values())
    return [[one.content for one in own.values() if not one.content.withheld] for own in projects]


def _instruction_as_written(site: Site, file: Memory) -> str:
    fields = {
        **_reviewed(site, file),
        "file": file.file,
        "description": files.description(site, file),
        "type": "instructions",
        "project": file.folder.project,
    }
    return files.frontmatter(fields) + files.with_links(site, file, file.body).rstrip() + "\n"


def _as_written(site: Site, memory: Memory, title: str) -> str:
    text = files.with_links(site, memory, memory.body).rstrip() + "\n"
    if not memory.body.document.leading_h1:
        text = f"{files.heading(title, _escaped)}\n\n{text}"
    if memory.is_index:
        return text
    newer = files.successor(site, memory)
    fields = {
        "status": memory.status,
        "superseded_by": newer
        and files.relative(*(files.path_of(site, m) for m in (newer, memory))),
        **_reviewed(site, memory),
        "name": memory.name,
        "description": files.description(site, memory),
        "model_written_summary": (abstract := site.reviews.abstract(memory)) and abstract.summary,
        "type": memory.type,
        "project": memory.folder.project,
        "author": memory.folder.author,
        "tags": memory.tags,
        "modified": memory.modified.isoformat(),
    }
    return files.frontmatter(fields) + text


def _reviewed(site: Site, file: Memory) -> dict[str, object]:
    """Return the keys that tell an agent what reviews have concluded of a file."""
    verdict = site.reviews.verdict(file)
    return {
        "verdict": verdict and verdict_line(verdict),
        "model_written_findings": [finding_line(one) for one in site.reviews.against(file)],
    }


def _llms_txt(site: Site) -> Iterator[str]:
    base = site.base_url and site.base_url + site.file_url("")
    projects = files.published_projects(site)
    memories = [memory for memory in site.view.memories() if not memory.withheld]

    def url(memory: Memory) -> str:
        return base + quote(files.path_of(site, memory))

    def section(title: str, listed: list[Memory]) -> str:
        lines = (files.memory_line(site, memory, url(memory), _escaped) for memory in listed)
        return f"## {_escaped(title)}\n\n" + "\n".join(lines)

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
        largest = heapq.nlargest(_MAX_LISTED, projects, lambda project: len(project.memories))
        lines = [files.project_line(project, _escaped, base) for project in largest]
        yield "## Projects\n\n" + "\n".join(lines)
    yield from _instructions_section(site, url)
    if len(memories) > _MAX_LISTED:
        newest = heapq.nlargest(_MAX_LISTED, memories, lambda memory: memory.modified)
        yield section("Recently changed", newest)
    else:
        for project in projects:
            if own := [memory for memory in project.memories if not memory.withheld]:
                yield section(project.name, own)
    yield (
        f"## Optional\n\n- [All projects]({base}{files.OVERVIEW})\n"
        f"- [Catalog]({base}catalog.json): every memory with its type, date and links, as JSON"
    )


def _instructions_section(site: Site, url: Callable[[Memory], str]) -> Iterator[str]:
    """List the instruction files. Where there are too many, take each project's first ones."""
    projects = _instructions(site)
    listed = set([*filter(None, chain(*zip_longest(*projects)))][:_MAX_LISTED])
    lines = [
        f"- [{_escaped(file.file)}]({url(file)}): {_escaped(site.project(file).name)}"
        for file in chain(*projects)
        if file in listed
    ]
    if lines:
        yield "## Instruction files\n\n" + "\n".join(lines)
