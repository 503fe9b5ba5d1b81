"""List memories across projects: by type, by author and by tag."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.core.urls import segment
from mkdocs_agent_memory.core.view import Memory
from mkdocs_agent_memory.site.html.lists import ListPage, paged, panel_headings, rows
from mkdocs_agent_memory.site.labels import type_label, type_of, type_order
from mkdocs_agent_memory.site.outputs import Content, Page
from mkdocs_agent_memory.site.site import Site

_ROUTE = "browse/"
_ON_FIRST_PAGE = 48
"""Of each kind of listing. The kind's own pages have them all."""
_NAMES_PER_PAGE = 300
_LATEST = 3


class _Listing(NamedTuple):
    value: str
    title: str
    route: str
    memories: list[Memory]
    """Newest first."""


class _Kind(NamedTuple):
    name: str
    listings: list[_Listing]

    @property
    def route(self) -> str:
        return f"{self.name}/"

    def largest(self) -> list[_Listing]:
        ranked = sorted(self.listings, key=lambda listing: -len(listing.memories))
        chosen = {listing.route for listing in ranked[:_ON_FIRST_PAGE]}
        return [listing for listing in self.listings if listing.route in chosen]


def first_pages(site: Site) -> Iterator[Page]:
    yield Page(_ROUTE, "Browse", partial(_browse, site), in_menu=True, findable=True)
    for kind in site.derived(_types_and_tags):
        yield from _pages(site, kind)


def author_pages(site: Site) -> Iterator[Page]:
    return _pages(site, site.derived(_by_author))


def tag_links(site: Site, memory: Memory) -> Markup | None:
    if not memory.tags:
        return None
    root = site.root(memory)
    links = (
        f'<a href="{root}{site.url(_route("tags", value))}" dir="auto">#{escape(tag)}</a>'
        for value, tag in _tags(memory)
    )
    return Markup(f'<span class="am-tags">{" ".join(links)}</span>')


def _browse(site: Site) -> Content:
    kinds = [*site.derived(_types_and_tags), site.derived(_by_author)]
    offered = [kind for kind in kinds if kind.listings or kind.name == "types"]
    html = site.render("browse.html", _ROUTE, kinds=offered, kind=None, latest=_LATEST)
    return Content(html, panel_headings([html]))


def _pages(site: Site, kind: _Kind) -> Iterator[Page]:
    for names in paged(kind.listings, kind.route, _NAMES_PER_PAGE):
        make = site.planned("browse.html", names.route, kind=kind, page=names, latest=_LATEST)
        yield Page(names.route, names.titled(kind.name.title()), make)
    for listing in kind.listings:
        for page in paged(listing.memories, listing.route):
            make = partial(_content, site, kind, listing, page)
            yield Page(page.route, page.titled(listing.title), make)


def _content(site: Site, kind: _Kind, listing: _Listing, page: ListPage[Memory]) -> Content:
    html = site.render(
        "listing.html",
        page.route,
        kind=kind,
        listing=listing,
        page=page,
        projects=len({memory.folder.project for memory in listing.memories}),
        rows=rows(site, page.items, page.route, with_type=kind.name != "types"),
    )
    return Content(html)


def _types_and_tags(site: Site) -> list[_Kind]:
    return [
        _group(site, "types", lambda m: [(type_of(m), type_label(type_of(m)))]),
        _group(site, "tags", lambda m: [(value, f"#{tag}") for value, tag in _tags(m)]),
    ]


def _by_author(site: Site) -> _Kind:
    return _group(site, "authors", lambda m: [(name, name) for name in _authors(site, m)])


def _group(site: Site, name: str, values: Callable[[Memory], Iterable[tuple[str, str]]]) -> _Kind:
    """Sort the memories into listings. `values` gives the value and title of each that has one."""
    found: dict[str, _Listing] = {}
    for memory in sorted(site.view.memories(), key=lambda memory: memory.modified, reverse=True):
        for value, title in values(memory):
            if value not in found:
                found[value] = _Listing(value, title, _route(name, value), [])
            found[value].memories.append(memory)
    order = type_order if name == "types" else str.casefold
    return _Kind(name, [found[value] for value in sorted(found, key=order)])


def _authors(site: Site, memory: Memory) -> Iterable[str]:
    """Return the author of its folder, or else everyone whom git knows to have changed it."""
    if memory.folder.author:
        return [memory.folder.author]
    changes = site.history.by_key.get(memory.key, ())
    return dict.fromkeys(change.author for change in changes if change.author)


def _tags(memory: Memory) -> Iterable[tuple[str, str]]:
    """Return each tag's value and spelling. `Release` and `release` are one tag."""
    return {tag.casefold(): tag for tag in memory.tags}.items()


def _route(kind: str, value: str) -> str:
    return f"{kind}/{segment(value)}/"
