"""Where each Markdown file goes, and the links between them."""

import posixpath
from urllib.parse import quote

from mkdocs_agent_memory.links.resolver import is_reference
from mkdocs_agent_memory.model.document import Link, Run
from mkdocs_agent_memory.model.text import WITHHELD, Edit
from mkdocs_agent_memory.model.view import Memory, Project, Prose, Target
from mkdocs_agent_memory.privacy.index_lines import drop_entries
from mkdocs_agent_memory.privacy.passages import comments, private_passages
from mkdocs_agent_memory.site import prose
from mkdocs_agent_memory.site.markdown.inline import from_runs, label
from mkdocs_agent_memory.site.site import Site


def project_path(project: Project) -> str:
    return f"projects/{project.id}/index.md"


def path_of(site: Site, memory: Memory) -> str:
    """A project's first index is part of the project's own file."""
    if memory.is_index and memory is site.project(memory).indexes[0]:
        return project_path(site.project(memory))
    return f"projects/{memory.key}.md"


def relative(path: str, origin: str) -> str:
    """The URL of one file, seen from another."""
    folder, up = posixpath.dirname(origin), ""
    while folder and not path.startswith(f"{folder}/"):
        folder, up = posixpath.dirname(folder), up + "../"
    return up + quote(path[len(folder) :].lstrip("/"))


def link_runs(site: Site, memory: Memory, link: Link, target: Target) -> list[Run]:
    """The link as the page shows it, but leading to a Markdown file or the image beside one."""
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


def _file_runs(site: Site, memory: Memory, link: Link, label: list[Run]) -> list[Run]:
    if url := prose.file_url(site.project(memory).remote, link):
        return [Run("link", url), *label, Run("end")]
    code = Run("code", prose.as_written(link))
    return [*label, Run("text", " ("), code, Run("text", ")")] if prose.says_more(link) else [code]


def with_links(site: Site, memory: Memory, text: Prose) -> str:
    """The text as written, except for its links and for what only the local view holds."""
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
    """Plain text on one line. Empty where a part of it would not be published."""
    summary = memory.summary
    if not summary or any(_is_withheld(site, target) for target in summary.targets):
        return ""
    if _shows_passages(site, memory) and private_passages(summary.text.value):
        return ""
    return prose.summary_text(site, memory)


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
