"""Memories that say similar things, though no link joins them."""

from collections.abc import Collection, Sequence
from html import escape

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.search.terms import terms
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.labels import type_label, type_of
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.records import body_terms
from mkdocs_agent_memory.site.rows import shorten
from mkdocs_agent_memory.site.site import Site

MAX_RELATED = 4
_MAX_SUMMARY = 160
_CANDIDATES = 12
_HEAD_WEIGHT = 3
_ENOUGH = ((3, 0.115), (7, 0.08))
"""Shared terms and score. A few terms may be a coincidence, so they have to weigh more."""


def panel(site: Site, memory: Memory) -> Markup | None:
    """Not a template: on every memory's page, that would cost more than finding them does."""
    own = site.derived(rows).get(memory.key)
    if not own:
        return None
    start = f'<li><div class="am-row__title"><a href="{site.root(memory)}'
    return Markup(
        '<section class="am-related am-panel"><h2 id="am-related">Related memories</h2>\n'
        f'<ul class="am-rows">\n{start}{start.join(own)}</ul></section>'
    )


def related(texts: Sequence[bytes], linked: Collection[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return pairs of a text's position and a like one's, best first, but for those linked."""
    from mkdocs_agent_memory.search.neighbours import nearest  # numpy is slow to import

    pairs = []
    for position, neighbours in enumerate(nearest(texts, _CANDIDATES)):
        pairs += [
            (position, other)
            for other, score, shared in neighbours
            if any(shared >= count and score >= least for count, least in _ENOUGH)
            and (position, other) not in linked
            and (other, position) not in linked
        ][:MAX_RELATED]
    return pairs


def rows(site: Site) -> dict[str, list[str]]:
    """The HTML of each memory's related ones."""
    memories, bodies = list(site.view.memories()), site.derived(body_terms)
    numbers = {memory.key: number for number, memory in enumerate(memories)}
    summaries = [summary_text(site, memory) for memory in memories]
    texts = [
        site.cache.call(terms, f"{memory.title}\n{summary}") * _HEAD_WEIGHT + bodies[memory.key]
        for memory, summary in zip(memories, summaries, strict=True)
    ]
    linked = {(numbers[a], numbers[b]) for a, others in site.view.links.items() for b in others}
    made: dict[int, str] = {}
    found: dict[str, list[str]] = {}
    for number, other in related(texts, linked):
        if other not in made:
            made[other] = _row(site, memories[other], summaries[other])
        found.setdefault(memories[number].key, []).append(made[other])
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
