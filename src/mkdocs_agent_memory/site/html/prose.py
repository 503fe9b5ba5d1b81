"""Fill the holes that the parser left for links, as HTML or as plain text."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.document import Document, Heading, Hole, Link, Mark, anchor_id
from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.core.view import Memory, Prose, Target
from mkdocs_agent_memory.links.resolver import fold, is_attachment, is_reference
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.git import web_url

_NOT_IN_REPOSITORY = re.compile(r"^(?:[/~]|\.\.|[A-Za-z][\w+.-]*:)|\\")


def to_html(site: Site, memory: Memory, prose: Prose, root: str) -> Markup:
    """Render one of a memory's texts. `root` is that of the page that shows it."""
    first, *rest = prose.document.html
    pieces = [first]
    for (link, target), after in zip(prose.links(), rest, strict=True):
        pieces += (link_html(site, memory, link, target, root), after)
    return Markup("".join(pieces))


def plain_pieces(site: Site, prose: Prose) -> list[str]:
    """List a text's words and links in turn: the link at position `n` is piece `2n + 1`."""
    pieces = [prose.document.plain[0]]
    for (link, target), after in zip(prose.links(), prose.document.plain[1:], strict=True):
        pieces += (link_text(site, link, target), after)
    return pieces


def summary_text(site: Site, memory: Memory) -> str:
    """Return the description on one line, without markup."""
    return site.derived(_summary_text, memory)


def listed_keys(index: Memory) -> Iterator[str]:
    """Yield the key of each memory to which an index links."""
    for link, target in index.body.links():
        if target.kind == "memory" and is_reference(link, in_index=True):
            yield target.keys[0]


def title_of(site: Site, memory: Memory) -> str:
    return site.project(memory).name if memory.is_index else memory.title


def repeats_title(document: Document, title: str) -> bool:
    """Say whether the text starts with an H1 that repeats the title and holds no link."""
    h1 = document.leading_h1
    if not h1 or any(isinstance(part, Hole) for part in h1.parts):
        return False
    return fold(document.headings[0].text) == fold(title)


def find_heading(memory: Memory, fragment: str) -> Heading | None:
    return markdown.find_heading(memory.body.document, fragment)


def id_prefix(site: Site, memory: Memory) -> str:
    """Return what a file's ids start with, since a project's indexes share one page."""
    number = site.project(memory).indexes.index(memory) if memory.is_index else 0
    return f"am-{number + 1}-" if number else ""


def line_fragment(site: Site, memory: Memory, line_on_disk: int | None) -> str:
    """Return the `#id` that highlights the block at a line, or nothing above the text."""
    if line_on_disk == 1 and not memory.is_index:  # where findings about the whole file are
        return ""
    text, anchors = memory.body.text, memory.body.document.anchors
    blocks = bisect_right(anchors, line_on_disk or 0, key=text.lines.__getitem__)
    if not blocks or (blocks == 1 and repeats_title(memory.body.document, title_of(site, memory))):
        return ""
    return f"#{id_prefix(site, memory)}{anchor_id(anchors[blocks - 1])}"


def link_text(site: Site, link: Link, target: Target) -> str:
    if link.kind == "definition":
        return ""
    if link.label:
        return link.label
    if target.kind != "memory" or link.kind == "code":
        return as_written(link)
    other = site.view.files[target.keys[0]]
    heading = find_heading(other, link.fragment)
    section = heading.text if heading else link.fragment
    title = title_of(site, other) if link.target or not section else ""
    return " › ".join(filter(None, (title, section)))


def link_html(site: Site, memory: Memory, link: Link, target: Target, root: str) -> str:
    label = link.label_html or escape(link_text(site, link, target))
    if not is_reference(link, in_index=memory.is_index):
        return label if link.kind == "code" else ""
    if target.kind == "memory":
        other = site.view.files[target.keys[0]]
        href = root + site.url(other)
        if heading := find_heading(other, link.fragment):
            href += f"#{id_prefix(site, other)}{quote(heading.id)}"
        mark = "" if other.is_index or other is memory else " data-memory"
        mark += " data-withheld" if other.withheld and other is not memory else ""
        return f'<a class="am-link" href="{href}"{mark}>{label}</a>'
    if target.kind == "image":
        source = root + site.file_url(f"projects/{target.keys[0]}")
        if link.kind in ("image", "embed"):
            width = f' width="{link.width}"' if link.width else ""
            return f'<img src="{source}" alt="{escape(link.label or "")}"{width} loading="lazy">'
        return f'<a href="{source}">{label}</a>'
    if link.kind == "code":
        return label
    if target.kind == "missing":
        why = "This attachment is not on the site" if is_attachment(link) else "Not written yet"
        return f'<span class="am-missing" title="{why}">{label}</span>'
    if target.kind == "ambiguous":
        files = escape(" or ".join(site.view.files[key].file for key in target.keys[:5]))
        return f'<span class="am-missing am-ambiguous" title="Could be {files}">{label}</span>'
    return _file_html(site.project(memory).remote, link, label)


def mention_html(site: Site, memory: Memory, mark: Mark) -> str:
    url = site.mention_url(memory, (mark.kind, mark.value))
    return f'<a href="{url}" rel="noopener noreferrer">{mark.html}</a>' if url else mark.html


def file_url(remote: str | None, link: Link) -> str | None:
    """Return the URL at which the repository's host shows the file that a link names."""
    path = posixpath.normpath(link.target)
    if not (host := web_url(remote)) or _NOT_IN_REPOSITORY.search(path) or MASKED in path:
        return None
    fragment = f"#{quote(link.fragment)}" if link.fragment else ""
    return f"{host}/blob/HEAD/{quote(path)}{fragment}"


def says_more(link: Link) -> bool:
    """Say whether a link has a label that is not part of its target."""
    return link.label is not None and link.label not in as_written(link)


def as_written(link: Link) -> str:
    return f"{link.target}#{link.fragment}" if link.fragment else link.target


def _summary_text(site: Site, memory: Memory) -> str:
    return " ".join("".join(plain_pieces(site, memory.summary)).split()) if memory.summary else ""


def _file_html(remote: str | None, link: Link, label: str) -> str:
    if url := file_url(remote, link):
        return f'<a href="{url}" rel="noopener noreferrer">{label}</a>'
    code = f'<code class="am-file">{escape(as_written(link))}</code>'
    return f"{label} ({code})" if says_more(link) else code
