"""Memories that say similar things, though no link joins them."""

from html import escape

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.search.terms import terms
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.labels import type_label, type_of
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.rows import shorten
from mkdocs_agent_memory.site.site import Site

MAX_RELATED = 4
_MAX_SUMMARY = 160


def panel(site: Site, memory: Memory) -> Markup | None:
    """Not a template: on every memory's page, that would cost more than finding them does."""
    rows = site.derived(_related).get(memory.key)
    if not rows:
        return None
    start = f'<li><div class="am-row__title"><a href="{site.root(memory)}'
    return Markup(
        '<section class="am-related am-panel"><h2 id="am-related">Related memories</h2>\n'
        f'<ul class="am-rows">\n{start}{start.join(rows)}</ul></section>'
    )


def _related(site: Site) -> dict[str, list[str]]:
    from mkdocs_agent_memory.search.similarity import nearest  # numpy is slow to import

    memories = list(site.view.memories())
    numbers = {memory.key: number for number, memory in enumerate(memories)}
    summaries = [summary_text(site, memory) for memory in memories]
    texts = [
        site.cache.call(terms, f"{memory.title}\n{summary}", memory.body.document.plain)
        for memory, summary in zip(memories, summaries, strict=True)
    ]
    linked = [(numbers[a], numbers[b]) for a, others in site.view.links.items() for b in others]
    rows: dict[int, str] = {}
    found: dict[str, list[str]] = {}
    for number, other in nearest(texts, linked, MAX_RELATED):
        if other not in rows:
            rows[other] = _row(site, memories[other], summaries[other])
        found.setdefault(memories[number].key, []).append(rows[other])
    return found


def _row(site: Site, memory: Memory, summary: str) -> str:
    """From the link's URL on, which is as much as is the same on every page."""
    kind = type_of(memory)
    flag = ' <span class="am-flag am-flag--withheld">not published</span>' * bool(memory.withheld)
    text = summary and f'<p dir="auto">{escape(shorten(summary, _MAX_SUMMARY))}</p>'
    return (
        f'{site.url(memory)}" data-memory dir="auto">{escape(memory.title)}</a>{flag}</div>'
        f'<div class="am-row__facts"><span class="am-type" data-type="{escape(kind)}">'
        f"{escape(type_label(kind))}</span> <span>{escape(site.project(memory).name)}</span></div>"
        f"{text}</li>\n"
    )


FEATURE = Feature(below_memory=panel)
