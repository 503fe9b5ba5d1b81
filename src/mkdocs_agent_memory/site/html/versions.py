"""Render the whole text of one version of a memory, for a page that shows many."""

import re
from html import escape

from markupsafe import Markup

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.core.document import Document, Link
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history.changes import Wording
from mkdocs_agent_memory.site.html import body, prose
from mkdocs_agent_memory.site.site import Site

# A memory's own angle brackets are escaped, so only our tags match.
_ID = re.compile(r'(<\w+(?: [\w-]+(?:="[^"]*")?)*?) id="[^"]*"')
_HEADING = re.compile(r"<(/?)h[1-6]\b")


def present_html(site: Site, memory: Memory) -> Markup:
    """Render a memory as its page does, with links that are relative to that page."""
    summary = memory.summary and prose.to_html(site, memory, memory.summary, site.root(memory))
    return _joined(summary or "", body.body(site, memory).html)


def past_html(wording: Wording) -> Markup:
    """Render any version. Its links to files are text, since those may be gone."""
    description, text = markdown.parse_inline(wording.description), markdown.parse(wording.body)
    return _joined(_unlinked(description), _unlinked(text))


def _unlinked(document: Document) -> str:
    first, *rest = document.html
    pairs = zip(document.links, rest, strict=True)
    return first + "".join(_label(link) + after for link, after in pairs)


def _label(link: Link) -> str:
    target = escape(prose.as_written(link))
    if link.kind == "definition":
        return ""
    if link.kind == "code":
        return link.label_html or target
    return f'<span class="am-past-link" title="{target}">{link.label_html or target}</span>'


def _joined(description: str, text: str) -> Markup:
    """Put the description first. The ids and headings of the page stay its own."""
    lead = f'<p class="am-whole__description">{description}</p>\n' if description else ""
    html = _HEADING.sub(
        lambda m: "</p" if m[1] else '<p class="am-whole__heading"', f"{lead}{text}"
    )
    html = _ID.sub(r"\1", html)
    return Markup(f'<div class="am-whole">\n{html}</div>' if html.strip() else "")
