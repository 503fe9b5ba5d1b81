"""Fill the holes that the parser left for links, as HTML or as plain text."""

import posixpath
import re
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from mkdocs_agent_memory.links.resolver import fold, is_reference
from mkdocs_agent_memory.markup import heading_id
from mkdocs_agent_memory.model.document import Heading, Link
from mkdocs_agent_memory.model.text import MASKED
from mkdocs_agent_memory.model.view import Memory, Prose, Target
from mkdocs_agent_memory.site.site import Site

_FORGES = ("github.", "gitlab.")
"""Hosts whose file URLs are `/blob/HEAD/<path>`."""
_NOT_IN_REPOSITORY = re.compile(r"^(?:[/~]|\.\.|[A-Za-z][\w+.-]*:)|\\")
_PRIVATE = re.compile(r"&lt;!--\s*(/?)private\s*--&gt;", re.IGNORECASE)
TAG = re.compile(r"(<[^>]*>)")
"""Matches the parser's own tags only: a `<` in the text is `&lt;` by now."""


def to_html(site: Site, memory: Memory, prose: Prose, root: str) -> Markup:
    """`prose` is a text of `memory`, and `root` is that of the page that shows it."""
    pieces = [prose.document.html[0]]
    for (link, target), after in zip(prose.links(), prose.document.html[1:], strict=True):
        pieces += (link_html(site, memory, link, target, root), after)
    return Markup("".join(pieces))


def plain_pieces(site: Site, prose: Prose) -> list[str]:
    """Text and links in turn: the link at position `n` is piece `2n + 1`."""
    pieces = [prose.document.plain[0]]
    for (link, target), after in zip(prose.links(), prose.document.plain[1:], strict=True):
        pieces += (link_text(site, link, target), after)
    return pieces


def to_plain(site: Site, prose: Prose) -> str:
    return "".join(plain_pieces(site, prose))


def summary_text(site: Site, memory: Memory) -> str:
    """The description on one line, without markup."""
    texts = site.derived(_summaries)
    if memory not in texts:
        texts[memory] = " ".join(to_plain(site, memory.summary).split()) if memory.summary else ""
    return texts[memory]


def _summaries(site: Site) -> dict[Memory, str]:
    return {}


def title_of(site: Site, memory: Memory) -> str:
    return site.project(memory).name if memory.is_index else memory.title


def repeats_title(site: Site, memory: Memory) -> bool:
    """Whether the text starts with an H1 that says what the title does."""
    document = memory.body.document
    leads = document.html[0].startswith("<h1 ") and "</h1>" in document.html[0]
    return leads and fold(document.headings[0].text) == fold(title_of(site, memory))


def mark_private(site: Site, memory: Memory, html: str) -> str:
    """In the local view, show where the private passages of `memory` start and end."""
    if site.view.published or not memory.passages:
        return html

    def mark(match: re.Match[str]) -> str:
        words = "private up to here" if match[1] else "private from here"
        return f'<span class="am-flag am-flag--withheld">{words}</span>'

    pieces = TAG.split(html)
    return "".join(p if p.startswith("<") else _PRIVATE.sub(mark, p) for p in pieces)


def find_heading(memory: Memory, fragment: str) -> Heading | None:
    find = memory.body.document.heading
    return (find(fragment) or find(heading_id(fragment))) if fragment else None


def id_prefix(site: Site, memory: Memory) -> str:
    """Several indexes share a project's page, so all but the first get ids of their own."""
    number = site.project(memory).indexes.index(memory) if memory.is_index else 0
    return f"am-{number + 1}-" if number else ""


def link_text(site: Site, link: Link, target: Target) -> str:
    if link.kind == "definition":
        return ""
    if link.label:
        return link.label
    if target.kind != "memory" or link.kind == "code":
        return _as_written(link)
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
            return f'<img src="{source}" alt="{escape(link.label or "")}" loading="lazy">'
        return f'<a href="{source}">{label}</a>'
    if link.kind == "code":
        return label
    if target.kind == "missing":
        return f'<span class="am-missing" title="Not written yet">{label}</span>'
    if target.kind == "ambiguous":
        files = escape(" or ".join(site.view.files[key].file for key in target.keys[:5]))
        return f'<span class="am-missing am-ambiguous" title="Could be {files}">{label}</span>'
    return _file_html(site.project(memory).remote, link, label)


def _file_html(remote: str | None, link: Link, label: str) -> str:
    path = posixpath.normpath(link.target)
    is_known = not _NOT_IN_REPOSITORY.search(path) and MASKED not in path
    if remote and remote.startswith(_FORGES) and is_known:
        fragment = f"#{quote(link.fragment)}" if link.fragment else ""
        href = f"https://{quote(remote)}/blob/HEAD/{quote(path)}{fragment}"
        return f'<a href="{href}" rel="noopener noreferrer">{label}</a>'
    written = escape(_as_written(link))
    if not link.label or link.label in _as_written(link):
        return f'<code class="am-file">{written}</code>'
    return f'{label} (<code class="am-file">{written}</code>)'


def _as_written(link: Link) -> str:
    return f"{link.target}#{link.fragment}" if link.fragment else link.target
