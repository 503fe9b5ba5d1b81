"""Memories across projects: by type, by author and by tag."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.model.paths import segment
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.labels import type_label, type_of, type_order
from mkdocs_agent_memory.site.outputs import Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.rows import rows
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.site.toc import panel_headings

ROUTE = "browse/"
_ON_FIRST_PAGE = 48
"""Of each kind of listing. The kind's own pages have them all."""
_NAMES_PER_PAGE = 300
_LATEST = 3


class Listing(NamedTuple):
    value: str
    title: str
    route: str
    memories: list[Memory]
    """Newest first."""


class Kind(NamedTuple):
    name: str
    listings: list[Listing]

    @property
    def route(self) -> str:
        return f"{self.name}/"

    def largest(self) -> list[Listing]:
        ranked = sorted(self.listings, key=lambda listing: -len(listing.memories))
        chosen = {listing.route for listing in ranked[:_ON_FIRST_PAGE]}
        return [listing for listing in self.listings if listing.route in chosen]


def emit(site: Site) -> Iterator[Page]:
    kinds = _kinds(site)
    offered = [kind for kind in kinds if kind.listings or kind.name == "types"]
    html = site.render("browse.html", ROUTE, kinds=offered, kind=None, latest=_LATEST)
    yield Page(ROUTE, "Browse", html, toc=panel_headings([html]), in_menu=True, findable=True)
    for kind in kinds:
        for names in paged(kind.listings, kind.route, _NAMES_PER_PAGE):
            html = site.render("browse.html", names.route, kind=kind, page=names, latest=_LATEST)
            yield Page(names.route, names.titled(kind.name.title()), html)
        for listing in kind.listings:
            yield from _pages(site, kind, listing)


def tag_links(site: Site, memory: Memory) -> Markup | None:
    if not memory.tags:
        return None
    root = site.root(memory)
    links = (
        f'<a href="{root}{site.url(_route("tags", value))}" dir="auto">#{escape(tag)}</a>'
        for value, tag in _tags(memory)
    )
    return Markup(f'<span class="am-tags">{" ".join(links)}</span>')


def _pages(site: Site, kind: Kind, listing: Listing) -> Iterator[Page]:
    projects = len({memory.folder.project for memory in listing.memories})
    for page in paged(listing.memories, listing.route):
        html = site.render(
            "listing.html",
            page.route,
            kind=kind,
            listing=listing,
            page=page,
            projects=projects,
            rows=rows(site, page.items, page.route, with_type=kind.name != "types"),
        )
        yield Page(page.route, page.titled(listing.title), html)


def _kinds(site: Site) -> list[Kind]:
    memories = sorted(site.view.memories(), key=lambda memory: memory.modified, reverse=True)

    def group(name: str, values: Callable[[Memory], Iterable[tuple[str, str]]]) -> Kind:
        found: dict[str, Listing] = {}
        for memory in memories:
            for value, title in values(memory):
                if value not in found:
                    found[value] = Listing(value, title, _route(name, value), [])
                found[value].memories.append(memory)
        order = type_order if name == "types" else str.casefold
        return Kind(name, [found[value] for value in sorted(found, key=order)])

    return [
        group("types", lambda m: [(type_of(m), type_label(type_of(m)))]),
        group("tags", lambda m: [(value, f"#{tag}") for value, tag in _tags(m)]),
        group("authors", lambda m: [(name, name) for name in _authors(site, m)]),
    ]


def _authors(site: Site, memory: Memory) -> Iterable[str]:
    """The author of its folder, else everyone whom git knows to have changed it."""
    if memory.folder.author:
        return [memory.folder.author]
    changes = site.history.by_key.get(memory.key, ())
    return dict.fromkeys(change.author for change in changes if change.author)


def _tags(memory: Memory) -> Iterable[tuple[str, str]]:
    """Each tag's value and spelling. `Release` and `release` are one tag."""
    return {tag.casefold(): tag for tag in memory.tags}.items()


def _route(kind: str, value: str) -> str:
    return f"{kind}/{segment(value)}/"


FEATURE = Feature(emit=emit, facts=tag_links, styles=("browse.css",))
