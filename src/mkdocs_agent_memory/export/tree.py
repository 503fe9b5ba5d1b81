"""Make a docs tree that needs no plugin, with the MkDocs config that renders it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path

from mkdocs_agent_memory.core.view import Memory, Prose
from mkdocs_agent_memory.export.portable import Links, Portable, one_line
from mkdocs_agent_memory.links.resolver import fold
from mkdocs_agent_memory.site.html.prose import find_heading, repeats_title
from mkdocs_agent_memory.site.markdown import files
from mkdocs_agent_memory.site.markdown.files import link_runs, path_of, project_path, relative
from mkdocs_agent_memory.site.markdown.inline import label
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site

CONFIG = ".mkdocs/mkdocs.yml"
"""In a folder of its own, since MkDocs refuses a config that lies among its pages."""

_CONFIG_TEXT = """\
# Written by `agent-memory export`, which replaces it. Copy it to make changes.
site_name: {title}
docs_dir: ..
site_dir: {site_dir}
theme:
  name: material
markdown_extensions:
  - footnotes
  - sane_lists
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.quotes:
      callouts: true
  - pymdownx.tasklist:
      custom_checkbox: true
"""


def mkdocs_config(out: Path) -> Asset:
    """Make a mkdocs.yml that builds the site beside `out`."""
    site_dir = json.dumps(f"../../{out.resolve().name}-site", ensure_ascii=False)
    return Asset(CONFIG, lambda: _CONFIG_TEXT.format(title=files.TITLE, site_dir=site_dir))


def docs_tree(site: Site) -> Iterator[Asset]:
    names = {project_path(project): project.name for project in site.view.projects.values()}
    for path, make in files.markdown_files(site, _file):
        title = _safe_title(names.get(path, ""))
        head = files.frontmatter({"title": title}) if title else ""
        yield Asset(path, partial(str, f"{head}{make()!s}"))
    for key, picture in site.view.images.items():
        yield Asset(f"projects/{key}", partial(bytes, picture.data))


def _file(site: Site, memory: Memory, title: str) -> str:
    body, summary = memory.body, memory.summary
    linked = site.derived(_linked_headings)[memory.key]
    text = Portable(body.text.value, _links(site, memory, body), body.document.headings, linked)
    blocks = (
        files.heading(title),
        summary and one_line(summary.text.value, _links(site, memory, summary)),
        memory.status and _standing(site, memory),
        text.write(without_title=repeats_title(body.document, title)),
    )
    is_projects = path_of(site, memory) == project_path(site.project(memory))
    head = "" if is_projects else _frontmatter(memory, title)
    return head + "\n\n".join(filter(None, blocks)) + "\n"


def _standing(site: Site, memory: Memory) -> str:
    """Say the memory's status in a line of text, since themes give `status` another meaning."""
    notice = f"> **{str(memory.status).capitalize()}.** This memory may no longer hold."
    if not (newer := files.successor(site, memory)):
        return notice
    url = relative(path_of(site, newer), path_of(site, memory))
    return f"{notice} Read [{label(newer.title)}]({url}) instead."


def _links(site: Site, memory: Memory, text: Prose) -> Links:
    return {link.start: link_runs(site, memory, link, target) for link, target in text.links()}


def _safe_title(title: str) -> str | None:
    """Escape a title for the `title` key, if it needs that.

    Without the key, Zensical puts the first heading's text into `<title>` unescaped.
    """
    return escape(title) if re.search('[<"]', title) else None


def _frontmatter(memory: Memory, title: str) -> str:
    """Pass on only a few keys and no markup, since themes obey some and print others unescaped."""
    return files.frontmatter(
        {
            "title": _safe_title(title),
            "name": memory.name,
            "type": memory.type,
            "author": re.sub(r'[<>"&]', "", memory.folder.author or ""),
            "tags": [word for tag in memory.tags if (word := fold(tag))],
            "modified": memory.modified.isoformat(),
        }
    )


def _linked_headings(site: Site) -> dict[str, set[str]]:
    linked: dict[str, set[str]] = defaultdict(set)
    for memory in site.view.files.values():
        for prose in memory.prose():
            for link, target in prose.links():
                if target.kind == "memory":
                    other = site.view.files[target.keys[0]]
                    if heading := find_heading(other, link.fragment):
                        linked[other.key].add(heading.id)
    return linked
