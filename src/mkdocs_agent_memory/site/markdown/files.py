"""The Markdown files of a view: one for each memory, one for each project, and an overview."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from urllib.parse import quote

from mkdocs_agent_memory.links.resolver import is_reference
from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.model.wording import count
from mkdocs_agent_memory.site.labels import folder_label
from mkdocs_agent_memory.site.markdown.inline import escaped, label
from mkdocs_agent_memory.site.markdown.links import description, path_of, project_path, relative
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site

OVERVIEW = "index.md"
TITLE = "Agent memory"

Write = Callable[[Site, Memory, str], str]
"""Gives the file of a memory or an index, under a title."""

Escape = Callable[[str], str]
"""Gives plain text as Markdown on one line, fit for a link's label too."""

_MAX_HOOK = 200
_JSON = json.JSONEncoder(ensure_ascii=False)
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def markdown_files(site: Site, write: Write, escape: Escape = label) -> Iterator[Asset]:
    projects = published_projects(site)
    lines = [project_line(project, quote(project_path(project)), escape) for project in projects]
    empty = "Nothing is published. Run `agent-memory list` to see why."
    yield Asset(OVERVIEW, lambda: f"# {TITLE}\n\n" + "\n".join(lines or [empty]) + "\n")
    for project in projects:
        yield Asset(project_path(project), partial(_project, site, project, write, escape))
        for memory in (*project.indexes[1:], *project.memories):
            if not memory.withheld:
                yield Asset(
                    path_of(site, memory), partial(write, site, memory, _title(site, memory))
                )


def published_projects(site: Site) -> list[Project]:
    projects = site.view.projects.values()
    return [p for p in projects if not all(m.withheld for m in (*p.indexes, *p.memories))]


def project_line(project: Project, url: str, escape: Escape) -> str:
    size = count(sum(not memory.withheld for memory in project.memories), "memory", "memories")
    return f"- [{escape(project.name)}]({url}): {size}"


def memory_line(site: Site, memory: Memory, url: str, escape: Escape) -> str:
    hook = description(site, memory)
    hook = hook if len(hook) <= _MAX_HOOK else hook[: _MAX_HOOK - 1] + "…"
    hook = " ".join(filter(None, (memory.status and f"({standing(site, memory)})", hook)))
    return f"- [{escape(_title(site, memory))}]({url})" + (f": {escape(hook)}" if hook else "")


def successor(site: Site, memory: Memory) -> Memory | None:
    """Return the memory that replaces this one, if that has a Markdown file."""
    newer = site.view.successor(memory)
    return None if newer is None or newer.withheld else newer


def standing(site: Site, memory: Memory) -> str:
    """Return why a memory no longer holds, and what does, as plain text."""
    newer = successor(site, memory)
    return f"{memory.status}, see {newer.file}" if newer else str(memory.status)


def heading(title: str, escape: Escape = escaped) -> str:
    text = escape(title)
    return f"# {text[:-1]}&#35;" if text.endswith("#") else f"# {text}"


def frontmatter(fields: Mapping[str, object]) -> str:
    """JSON values are YAML too, and far quicker to write."""
    lines = "".join([f"{key}: {_JSON.encode(value)}\n" for key, value in fields.items() if value])
    return "---\n" + _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", lines) + "---\n\n"


def _title(site: Site, memory: Memory) -> str:
    if not memory.is_index:
        return memory.title
    return " · ".join(
        filter(None, (site.project(memory).name, folder_label(memory.folder), memory.file))
    )


def _project(site: Site, project: Project, write: Write, escape: Escape) -> str:
    """Its first index, and then whatever that does not link to."""
    text, listed = heading(project.name, escape) + "\n", set()
    for index in project.indexes[:1]:
        listed.add(index.key)
        if not index.withheld:
            text = write(site, index, project.name)
            listed.update(
                target.keys[0]
                for link, target in index.body.links()
                if target.kind == "memory" and is_reference(link, in_index=True)
            )
    lines = [
        memory_line(site, memory, relative(path_of(site, memory), project_path(project)), escape)
        for memory in (*project.indexes, *project.memories)
        if not memory.withheld and memory.key not in listed
    ]
    title = "More memories" if len(listed) > 1 else "Memories"
    return f"{text}\n## {title}\n\n" + "\n".join(lines) + "\n" if lines else text
