"""List memories that say similar things, though no link joins them."""

from collections.abc import Collection, Iterable, Mapping
from html import escape

from markupsafe import Markup

from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.search.similar import Near
from mkdocs_agent_memory.site.html.lists import short_summary
from mkdocs_agent_memory.site.labels import type_label, type_of, withheld_flag
from mkdocs_agent_memory.site.site import Site

_MAX_RELATED = 4
_MAX_SUMMARY = 160
_ENOUGH = ((3, 0.115), (7, 0.08))
"""Shared terms and score. A few terms may be a coincidence, so they have to weigh more."""


def related(key: str, nearest: Iterable[Near], links: Mapping[str, Collection[str]]) -> list[str]:
    """List the memories that are like this one, best first, but for those linked with it."""
    return [
        other
        for other, score, shared in nearest
        if any(shared >= count and score >= least for count, least in _ENOUGH)
        and other not in links[key]
        and key not in links[other]
    ][:_MAX_RELATED]


def related_list(site: Site, memory: Memory) -> Markup | None:
    """Render the list without a template, which on every page would cost more than finding it."""
    keys = related(memory.key, site.similar.result().nearest[memory.key], site.view.links)
    rows = "".join(_row(site, site.view.files[key], site.root(memory)) for key in keys)
    html = (
        '<section class="am-related am-panel"><h2 id="am-related">Related memories</h2>\n'
        f'<ul class="am-rows">\n{rows}</ul></section>'
    )
    return Markup(html) if rows else None


def _row(site: Site, memory: Memory, root: str) -> str:
    kind, summary = type_of(memory), short_summary(site, memory, _MAX_SUMMARY)
    flag = f" {withheld_flag()}" if memory.withheld else ""
    text = summary and f'<p dir="auto">{escape(summary)}</p>'
    return (
        f'<li><div class="am-row__title"><a href="{root}{site.url(memory)}" '
        f'data-memory dir="auto">{escape(memory.title)}</a>{flag}</div>'
        f'<div class="am-row__facts"><span class="am-type" data-type="{escape(kind)}">'
        f"{escape(type_label(kind))}</span> <span>{escape(site.project(memory).name)}</span></div>"
        f"{text}</li>\n"
    )
