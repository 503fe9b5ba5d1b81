"""List the memories that link to one, each with the sentence that holds the link."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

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
    values = {"memory": memory, "quotes": _quotes(site, page.items), "page": page}
    return Content(site.render("backlinks.html", page.route, **values))


def _route(memory: Memory) -> str:
    return f"{Site.route(memory)}/links--in"


def _quotes(site: Site, backlinks: Sequence[Backlink]) -> Iterator[tuple[Memory, str, str, str]]:
    """Yield each link's source, and its sentence: the words before, the label, and those after."""
    for source, prose, position in backlinks:
        # Once for each text, since one memory may link to thousands.
        text, ends = site.derived(_plain_text, source, source.prose().index(prose))
        start, end = ends[2 * position : 2 * position + 2]
        yield source, _before(text, start), text[start:end], _after(text, end)


def _plain_text(site: Site, memory: Memory, number: int) -> tuple[str, list[int]]:
    """Return one of a memory's texts without markup, and where each of its pieces ends."""
    pieces = plain_pieces(site, memory.prose()[number])
    return "".join(pieces), list(accumulate(map(len, pieces)))


def _before(text: str, start: int) -> str:
    earlier = text[max(0, start - _REACH) : start]
    sentence = _SENTENCE_END.split(earlier.rpartition("\n")[2])[-1]
    return f"…{sentence}" if start > _REACH and sentence == earlier else sentence


def _after(text: str, end: int) -> str:
    later = text[end : end + _REACH]
    if stop := _SENTENCE_END.search(later):
        return later[: stop.end()].rstrip()
    return f"{later}…" if end + _REACH < len(text) else later
