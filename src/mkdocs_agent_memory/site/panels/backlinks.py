"""List the memories that link to one, each with the sentence that holds the link."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.view import Backlink, Memory
from mkdocs_agent_memory.site.html.lists import ListPage, paged
from mkdocs_agent_memory.site.html.prose import plain_pieces
from mkdocs_agent_memory.site.outputs import Content, Page
from mkdocs_agent_memory.site.site import Site

_MAX_ON_PAGE = 12
_REACH = 180
"""Characters on each side of the link."""
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?][\"')”]?\s|[。！？]")


class _Quote(NamedTuple):
    source: Memory
    before: str
    label: str
    after: str


def linked_from(site: Site, memory: Memory) -> Markup | None:
    found = site.view.backlinks[memory.key]
    if not found:
        return None
    quotes, total = _quotes(site, found[:_MAX_ON_PAGE]), len(found)
    more = _route(memory) if total > _MAX_ON_PAGE else None
    return site.render(
        "backlinks.html", memory, memory=memory, quotes=quotes, total=total, more=more, page=None
    )


def pages(site: Site) -> Iterator[Page]:
    """Yield the full lists of the memories that have too many backlinks for their own page."""
    for memory in site.view.memories():
        found = site.view.backlinks[memory.key]
        for page in paged(found, _route(memory)) if len(found) > _MAX_ON_PAGE else ():
            make = partial(_content, site, memory, page)
            yield Page(page.route, page.titled(f"Links to {memory.title}"), make)


def _content(site: Site, memory: Memory, page: ListPage[Backlink]) -> Content:
    quotes = _quotes(site, page.items)
    html = site.render("backlinks.html", page.route, memory=memory, quotes=quotes, page=page)
    return Content(html)


def _route(memory: Memory) -> str:
    return f"{Site.route(memory)}/links--in"


def _texts(site: Site) -> dict[int, tuple[str, list[int]]]:
    """Start the cache of each quoted text, with where its pieces end, by the id of its `Prose`."""
    return {}


def _quotes(site: Site, backlinks: Sequence[Backlink]) -> list[_Quote]:
    texts = site.derived(_texts)
    quotes = []
    for source, prose, position in backlinks:
        if id(prose) not in texts:  # one memory may link to thousands
            pieces = plain_pieces(site, prose)
            texts[id(prose)] = ("".join(pieces), list(accumulate(map(len, pieces))))
        text, ends = texts[id(prose)]
        start, end = ends[2 * position : 2 * position + 2]
        quotes.append(_Quote(source, _before(text, start), text[start:end], _after(text, end)))
    return quotes


def _before(text: str, start: int) -> str:
    earlier = text[max(0, start - _REACH) : start]
    sentence = _SENTENCE_END.split(earlier.rpartition("\n")[2])[-1]
    return f"…{sentence}" if start > _REACH and sentence == earlier else sentence


def _after(text: str, end: int) -> str:
    later = text[end : end + _REACH]
    if stop := _SENTENCE_END.search(later):
        return later[: stop.end()].rstrip()
    return f"{later}…" if end + _REACH < len(text) else later
