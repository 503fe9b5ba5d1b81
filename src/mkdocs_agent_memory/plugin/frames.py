"""Render the theme once for each shape of page, instead of once for each page.

A frame is the theme's output for a page whose every text is a numbered slot. That is only right
if nothing looks at those texts on the way. So `applies` rules out all code but Material's own, and
`Frames` checks Material, as the site has configured it, against a real render.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from html import escape

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation
from mkdocs.structure.toc import AnchorLink
from mkdocs.theme import Theme

from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.plugin.navigation import Menu
from mkdocs_agent_memory.plugin.pages import MemoryPage, table_of_contents
from mkdocs_agent_memory.site.chrome import Chrome
from mkdocs_agent_memory.site.outputs import MenuItem, Page
from mkdocs_agent_memory.site.site import Site

# A slot looks like an absolute URL, which the theme's `url` filter leaves alone. The theme adds
# a heading to content that has none, so the content's slot has one.
_SLOT = re.compile(r"(?:<h1>)?am-slot:(\d+):")
_FILE_NAME = "am-file.html"
_INNER = Heading(3, "am-inner", "Inner", 0)

_EVENTS_WITHOUT_PAGES = (
    "startup", "config", "pre_build", "post_build", "build_error", "serve", "shutdown",
)  # fmt: skip
_PLUGINS_THAT_ALLOW_FRAMES = (
    "mkdocs_agent_memory.plugin.plugin",
    "mkdocs.contrib.search",  # `Outputs.tell_host_search` shows these two the pages
    "material.plugins.search.plugin",
    "material.plugins.tags.plugin",  # acts on a page's Markdown and `tags`, and ours have neither
)

Frame = tuple[list[str], list[int]]
"""The theme's text and the slots in turn, and the numbers of the slots."""


def applies(config: MkDocsConfig) -> bool:
    """Whether the theme is Material with no override or hook, and no plugin could see a page."""
    listeners = (
        type(getattr(method, "__self__", None)).__module__
        for event, methods in config.plugins.events.items()
        if event not in _EVENTS_WITHOUT_PAGES
        for method in methods
    )
    return (
        config.theme.dirs == Theme("material").dirs
        and not config.hooks
        and all(module in _PLUGINS_THAT_ALLOW_FRAMES for module in listeners)
    )


class Frames:
    def __init__(
        self,
        site: Site,
        config: MkDocsConfig,
        env: Environment,
        nav: Navigation,
        menu: Menu,
        chrome: Chrome,
    ) -> None:
        self._site, self._config, self._nav = site, config, nav
        self._menu, self._chrome = menu, chrome
        self._template = env.get_template("main.html")
        self._site_url = escape(site.site_url.rstrip("/") + "/")
        self._frames: dict[Hashable, Frame] = {}
        self._toc_item = env.get_template("partials/toc-item.html")
        outer = Heading(2, "{0}", "{1}", 0)
        self._leaf = _unindented(self._entry(outer))
        self._branch = _unindented(self._entry(outer, _INNER).replace(self._entry(_INNER), "{2}"))
        probe, url = _probe(), "probe/" if config.use_directory_urls else "probe/page.html"
        # Whatever changes the theme's output changes this, so older frames are told apart by it.
        self.version = hash((self._site_url, site.url("a"), *self._render(probe, url)[0]))
        real = self._themed(self._page_at(url, probe), str)
        self._is_exact = self._fill(probe, url, str).split() == real.split()

    def html(self, page: Page) -> str:
        """The whole page, from a frame unless the theme works on its texts, as `feedback` does."""
        url = self._site.url(page.route)
        if self._is_exact:
            return self._fill(page, url, self._site.url)
        return self._themed(self._page_at(url, page), self._site.url)

    def _fill(self, page: Page, url: str, url_of: Callable[[str], str]) -> str:
        root = _root(url)
        sidebar = page.sidebar or self._menu.projects
        steps = [step for step in (page.previous, page.next) if step]
        values = [page.html, self._site_url + url, url.rpartition("/")[2]]
        values += map(escape, (page.title, page.description, sidebar.title))
        links = list(table_of_contents(page.toc))
        values += (self._contents(links), links[0].id if links else "")
        for item in (*sidebar.children, *steps):
            values += (root + url_of(item.route), escape(item.title))
        shape = (
            root,
            bool(page.description),
            page.previous is None,
            page.next is None,
            bool(links),
            tuple(item.route == page.route for item in sidebar.children),
        )
        if (frame := self._frames.get(shape)) is None:
            frame = self._frames[shape] = self._site.cache.call_on(
                (self, replace(page, sidebar=sidebar), url), (self.version, shape), _render
            )
        pieces = frame[0].copy()
        pieces[1::2] = [values[number] for number in frame[1]]
        return "".join(pieces)

    def _contents(self, links: Iterable[AnchorLink]) -> str:
        """The entries of a table of contents. Left in the frames, each shape would need its own."""
        return "\n".join(
            (self._branch if link.children else self._leaf).format(
                link.id, link.title, self._contents(link.children)
            )
            for link in links
        )

    def _entry(self, *headings: Heading) -> str:
        (link,) = table_of_contents(headings)
        return self._toc_item.render(toc_item=link).strip()

    def _render(self, page: Page, url: str) -> Frame:
        """The slots are numbered as `fill` lists its values."""
        assert page.sidebar
        slots = (f"am-slot:{number}:" for number in range(10**9))
        content, canonical, file_name, title, description, section = (next(slots) for _ in range(6))
        toc_slot, first_heading = next(slots), Heading(2, next(slots), "First", 0)
        toc = [first_heading] if len(table_of_contents(page.toc)) else []
        children = [MenuItem(route=next(slots), title=next(slots)) for _ in page.sidebar.children]
        previous, following = (
            step and MenuItem(route=next(slots), title=next(slots))
            for step in (page.previous, page.next)
        )
        routes = [item.route for item in page.sidebar.children]
        hollow = Page(
            route=children[routes.index(page.route)].route if page.route in routes else "",
            title=title,
            html=f"<h1>{content}",
            description=page.description and description,
            toc=toc,
            sidebar=MenuItem(section, children=children),
            previous=previous,
            next=following,
        )
        anywhere = "am-folder/" * url.count("/") + ("" if url.endswith("/") else _FILE_NAME)
        stand_in = self._page_at(anywhere, hollow)
        stand_in.canonical_url = stand_in.canonical_url and canonical
        html = self._themed(stand_in, str)
        html = _unindented(html.replace(self._entry(first_heading), toc_slot))
        pieces = _SLOT.split(html.replace(_FILE_NAME, file_name))
        return pieces, [int(number) for number in pieces[1::2]]

    def _page_at(self, url: str, page: Page) -> MemoryPage:
        file = File("frame.md", None, self._config.site_dir, self._config.use_directory_urls)
        file.url, file.edit_uri = url, None
        return MemoryPage(page, file, self._config)

    def _themed(self, page: MemoryPage, url_of: Callable[[str], str]) -> str:
        page.read_source(self._config)
        page.reveal()
        self._menu.show(page, url_of)
        try:
            html = self._template.render(get_context(self._nav, [], self._config, page))
        finally:
            page.active = False
            self._menu.hide()
        return self._chrome.add(html, _root(page.url))


def _render(example: tuple[Frames, Page, str]) -> Frame:
    frames, page, url = example
    return frames._render(page, url)


def _unindented(html: str) -> str:
    """The theme's indentation is two fifths of a page."""
    return html if "<pre" in html else "\n".join(filter(None, map(str.lstrip, html.split("\n"))))


def _root(url: str) -> str:
    return "../" * url.count("/") or "./"


def _probe() -> Page:
    """A page with every kind of text, which any filter would change."""

    def text(name: str) -> str:
        return f"The {name} & <its> 'Text', " * 20

    other = MenuItem(text("link"), "other/")
    return Page(
        "probe",
        text("title"),
        f"<h1>{escape(text('content'))}</h1>",
        description=text("description"),
        toc=[Heading(2, "Its-id", "A heading", 0), Heading(3, "Inner-id", text("heading"), 0)],
        sidebar=MenuItem(text("section"), children=[other, MenuItem(text("title"), "probe")]),
        previous=other,
        next=other,
    )
