"""Show a change: its diff, its findings, what to compare it with, and a memory's history."""

import html
import re
from collections.abc import Iterator

from markupsafe import Markup, escape

from mkdocs_agent_memory import markdown
from mkdocs_agent_memory.checks.related import Related
from mkdocs_agent_memory.core.document import Document, Link
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.changes import Wording
from mkdocs_agent_memory.history.diff import MAX_SHOWN, diff
from mkdocs_agent_memory.site.html import body, file_links, prose
from mkdocs_agent_memory.site.html.lists import short_summary
from mkdocs_agent_memory.site.panels.findings import health_route, next_step, told
from mkdocs_agent_memory.site.site import Site, macros

ROUTE = "changes/"

_TAGS = {"removed": "del", "added": "ins"}
_SKIPPED = '<span class="am-diff__gap" aria-hidden="true"></span>'
_MASKED = Markup('<em class="am-diff__masked">A masked value changed.</em>')
_CUT = '<em class="am-diff__cut"> … too long to show in full. </em>'

# A memory's own angle brackets are escaped, so only our tags match.
_ID = re.compile(r'(<\w+(?: [\w-]+(?:="[^"]*")?)*?) id="[^"]*"')
_HEADING = re.compile(r"<(/?)h[1-6]\b")

_MAX_FINDINGS = 2
_MAX_IN_HISTORY = 10


def verb(change: Change) -> str:
    """Return the word for a change, which is "Saved" where only a date is known."""
    return "Saved" if change.basis == "date" else change.kind.capitalize()


def title(change: Change) -> str:
    return "Index" if change.memory.is_index else change.memory.title


def summary(site: Site, change: Change) -> str:
    return "" if change.is_gone else short_summary(site, change.memory)


def diff_html(change: Change) -> Markup:
    """Render what changed: the marked words, or the text that was added or deleted."""
    if change.wordings and change.kind in ("added", "deleted"):
        whole = change.wordings[change.kind == "added"]
        if len(whole.plain) <= MAX_SHOWN:
            return past_html(whole)
    marked = Markup("".join(_marked(*change.texts)) if change.texts else "")
    return _MASKED + marked if change.masked_changed else marked


def present_html(site: Site, memory: Memory) -> Markup:
    """Render a memory as its page does, with links that are relative to that page."""
    summary = memory.summary and prose.to_html(site, memory, memory.summary, site.root(memory))
    return _joined(summary or "", body.body(site, memory).html)


def past_html(wording: Wording) -> Markup:
    """Render any version in full. Its links to files are text, since those may be gone."""
    description, text = markdown.parse_inline(wording.description), markdown.parse(wording.body)
    return _joined(_unlinked(description), _unlinked(text))


def findings(site: Site, file: Memory) -> Markup:
    """Render a file's first findings, with links relative to the site's root."""
    if not (found := site.findings.by_file.get(file.key)):
        return Markup()
    items = [
        (finding, told(site, finding, file, ""), next_step(site, finding, at))
        for finding, at in found[:_MAX_FINDINGS]
    ]
    url = site.url(health_route(site, file.folder.project))
    return Markup(macros("change.html").findings(items, len(found), url))


def compare_with(site: Site, memory: Memory) -> list[tuple[str, str, str]]:
    """List the title, URL and opening words of each nearby memory or passage."""
    nearby = []
    for place, line, quote in site.derived(_related).of(memory):
        if file := file_links.file_at(site, place):
            url = file_links.line_url(site, file, line) if place.root else site.url(file)
            nearby.append((file_links.title(site, file), url, quote))
    return nearby


def history_panel(site: Site, memory: Memory) -> Markup:
    changes = site.history.by_key[memory.key]
    # The text of a memory that was only ever added is the one above.
    is_plain = len(changes) == 1 and changes[0].kind == "added"
    entries = [(c, verb(c), "" if is_plain else diff_html(c)) for c in changes[:_MAX_IN_HISTORY]]
    has_more = len(changes) > _MAX_IN_HISTORY or memory.key in site.history.cut
    return Markup(macros("change.html").history(entries, has_more))


def _marked(before: str, after: str) -> Iterator[str]:
    pieces = diff(before, after)
    for number, (role, text) in enumerate(pieces):
        if role in ("skipped", "cut"):
            if role == "cut" or 0 < number < len(pieces) - 1:
                yield _CUT if role == "cut" else _SKIPPED
        elif role == "same" or not (before and after):
            yield escape(text)
        else:
            words = text.strip()
            lead, _, trail = text.partition(words) if words else (text, "", "")
            yield f"{lead}<{_TAGS[role]}>{escape(words)}</{_TAGS[role]}>{trail}" if words else text


def _related(site: Site) -> Related:
    return Related(site.view, site.contexts, site.similar.result(), site.cache)


def _unlinked(document: Document) -> str:
    first, *rest = document.html
    pairs = zip(document.links, rest, strict=True)
    return first + "".join(_label(link) + after for link, after in pairs)


def _label(link: Link) -> str:
    target = html.escape(prose.as_written(link))
    if link.kind == "definition":
        return ""
    if link.kind == "code":
        return link.label_html or target
    return f'<span class="am-past-link" title="{target}">{link.label_html or target}</span>'


def _joined(description: str, text: str) -> Markup:
    """Put the description first. The ids and headings of the page stay its own."""
    lead = f'<p class="am-whole__description">{description}</p>\n' if description else ""
    whole = _HEADING.sub(
        lambda m: "</p" if m[1] else '<p class="am-whole__heading"', f"{lead}{text}"
    )
    whole = _ID.sub(r"\1", whole)
    return Markup(f'<div class="am-whole">\n{whole}</div>' if whole.strip() else "")
