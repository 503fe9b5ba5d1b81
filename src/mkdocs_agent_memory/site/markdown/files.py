"""Write a view as Markdown files that link to each other: memories, projects and an overview."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from urllib.parse import quote

from mkdocs_agent_memory.core.document import Link, Run
from mkdocs_agent_memory.core.messages import count, cut_short
from mkdocs_agent_memory.core.text import WITHHELD, Edit
from mkdocs_agent_memory.core.view import Memory, Project, Prose, Target
from mkdocs_agent_memory.links.resolver import is_reference
from mkdocs_agent_memory.privacy.index_lines import drop_entries
from mkdocs_agent_memory.privacy.passages import comments, private_passages
from mkdocs_agent_memory.site.html import prose
from mkdocs_agent_memory.site.labels import index_label
from mkdocs_agent_memory.site.markdown.inline import escaped, from_runs, label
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


def project_path(project: Project) -> str:
    return f"projects/{project.id}/index.md"


def path_of(site: Site, memory: Memory) -> str:
    """Return the path of a memory's file. A first index is part of its project's own file."""
    if memory.is_index and memory is site.project(memory).indexes[0]:
        return project_path(site.project(memory))
    return f"projects/{memory.key}.md"


def relative(path: str, origin: str) -> str:
    """Return the URL of one file, seen from another."""
    folder, up = posixpath.dirname(origin), ""
    while folder and not path.startswith(f"{folder}/"):
        folder, up = posixpath.dirname(folder), up + "../"
    return up + quote(path[len(folder) :].lstrip("/"))


def link_runs(site: Site, memory: Memory, link: Link, target: Target) -> list[Run]:
    """Write a link as the page shows it, but leading to a Markdown file or an image beside it."""
    label = list(link.label_runs) or [Run("text", prose.link_text(site, link, target))]
    if not is_reference(link, in_index=memory.is_index):
        return label if link.kind == "code" else []
    if target.kind == "file" and link.kind != "code":
        return _file_runs(site, memory, link, label)
    if target.kind not in ("memory", "image"):
        return label
    if _is_withheld(site, target):
        return [Run("text", WITHHELD)]
    href = _href(site, memory, link, target)
    if target.kind == "image" and link.kind in ("image", "embed"):
        return [Run("image", href), Run("text", " ".join((link.label or "").split())), Run("end")]
    return [Run("link", href), *label, Run("end")]


def with_links(site: Site, memory: Memory, text: Prose) -> str:
    """Return the text with its links rewritten, and without what only the local view holds."""
    edits = private_passages(text.text.value) if _shows_passages(site, memory) else []
    if not site.view.published:
        edits += comments(text.text.value)  # the parser finds no link in one
    for link, target in text.links():
        if is_reference(link, in_index=memory.is_index):
            new = from_runs(link_runs(site, memory, link, target), in_table=True)
        elif _is_withheld(site, target):
            new = WITHHELD
        elif link.kind == "definition" and target.kind in ("memory", "image"):
            new = f"[{label(link.label or '')}]: {_href(site, memory, link, target)}"
        else:
            continue
        edits.append(Edit(link.start, link.end, new))
    edited = text.text.edit(edits)
    return (drop_entries(edited) if memory.is_index else edited).value


def description(site: Site, memory: Memory) -> str:
    """Return the description as one plain line, or nothing if a part of it is not published."""
    summary = memory.summary
    if not summary or any(_is_withheld(site, target) for target in summary.targets):
        return ""
    if _shows_passages(site, memory) and private_passages(summary.text.value):
        return ""
    return prose.summary_text(site, memory)


def markdown_files(site: Site, write: Write, escape: Escape = label) -> Iterator[Asset]:
    projects = published_projects(site)
    lines = [project_line(project, escape) for project in projects]
    empty = "Nothing is published. Run `agent-memory list` to see why."
    yield Asset(OVERVIEW, lambda: f"# {TITLE}\n\n" + "\n".join(lines or [empty]) + "\n")
    for project in projects:
        yield Asset(project_path(project), partial(_project_file, site, project, write, escape))
        for memory in (*project.indexes[1:], *project.memories):
            if not memory.withheld:
                make = partial(write, site, memory, _title(site, memory))
                yield Asset(path_of(site, memory), make)


def published_projects(site: Site) -> list[Project]:
    projects = site.view.projects.values()
    return [p for p in projects if not all(m.withheld for m in (*p.indexes, *p.memories))]


def project_line(project: Project, escape: Escape, base_url: str = "") -> str:
    size = count(sum(not memory.withheld for memory in project.memories), "memory", "memories")
    return f"- [{escape(project.name)}]({base_url}{quote(project_path(project))}): {size}"


def memory_line(site: Site, memory: Memory, url: str, escape: Escape) -> str:
    hook = cut_short(description(site, memory), _MAX_HOOK)
    if abstract := site.reviews.abstract(memory):
        hook = f"{abstract.summary} (model-written)"
    standing = (
        _standing(site, memory)
        if memory.status
        else site.reviews.is_wrong(memory) and "marked wrong"
    )
    hook = f"({standing}) {hook}".strip() if standing else hook
    return f"- [{escape(_title(site, memory))}]({url})" + (f": {escape(hook)}" if hook else "")


def successor(site: Site, memory: Memory) -> Memory | None:
    """Return the memory that replaces this one, if that has a Markdown file."""
    newer = site.view.successor(memory)
    return None if newer is None or newer.withheld else newer


def heading(title: str, escape: Escape = escaped) -> str:
    text = escape(title)
    return f"# {text[:-1]}&#35;" if text.endswith("#") else f"# {text}"


def frontmatter(fields: Mapping[str, object]) -> str:
    """Write a frontmatter block with JSON values, which are YAML too and far quicker to write."""
    lines = "".join([f"{key}: {_JSON.encode(value)}\n" for key, value in fields.items() if value])
    return "---\n" + _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", lines) + "---\n\n"


def _file_runs(site: Site, memory: Memory, link: Link, label: list[Run]) -> list[Run]:
    if url := prose.file_url(site.project(memory).remote, link):
        return [Run("link", url), *label, Run("end")]
    code = Run("code", prose.as_written(link))
    return [*label, Run("text", " ("), code, Run("text", ")")] if prose.says_more(link) else [code]


def _shows_passages(site: Site, memory: Memory) -> bool:
    return bool(memory.passages) and not site.view.published


def _is_withheld(site: Site, target: Target) -> bool:
    return target.kind != "image" and any(site.view.files[key].withheld for key in target.keys)


def _href(site: Site, memory: Memory, link: Link, target: Target) -> str:
    origin = path_of(site, memory)
    if target.kind == "image":
        return relative(f"projects/{target.keys[0]}", origin)
    other = site.view.files[target.keys[0]]
    heading = prose.find_heading(other, link.fragment)
    fragment = f"#{quote(heading.id)}" if heading and heading.level else ""  # blocks have no id
    return relative(path_of(site, other), origin) + fragment


def _standing(site: Site, memory: Memory) -> str:
    """Return why a memory no longer holds, and what does, as plain text."""
    newer = successor(site, memory)
    return f"{memory.status}, see {newer.file}" if newer else str(memory.status)


def _title(site: Site, memory: Memory) -> str:
    if not memory.is_index:
        return memory.title
    return " · ".join(filter(None, (site.project(memory).name, index_label(memory))))


def _project_file(site: Site, project: Project, write: Write, escape: Escape) -> str:
    """Write a project's file: its first index, and then whatever that does not link to."""
    text, listed = heading(project.name, escape) + "\n", set()
    for index in project.indexes[:1]:
        listed.add(index.key)
        if not index.withheld:
            text = write(site, index, project.name)
            listed.update(prose.listed_keys(index))
    lines = [
        memory_line(site, memory, relative(path_of(site, memory), project_path(project)), escape)
        for memory in (*project.indexes, *project.memories)
        if not memory.withheld and memory.key not in listed
    ]
    title = "More memories" if len(listed) > 1 else "Memories"
    return f"{text}\n## {title}\n\n" + "\n".join(lines) + "\n" if lines else text
