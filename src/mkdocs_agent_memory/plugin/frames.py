"""Render the theme once for each shape of page, instead of once for each page.

A frame is the theme's output for a page whose every text is a numbered slot. That is only right
if nothing looks at those texts on the way. So `applies` rules out all code but Material's own, and
`Frames` checks Material, as the site has configured it, against a real render.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from itertools import islice, starmap
from typing import NamedTuple

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation
from mkdocs.structure.toc import AnchorLink
from mkdocs.theme import Theme

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.plugin.pages import MemoryPage, Menu, table_of_contents
from mkdocs_agent_memory.site.html.chrome import Chrome
from mkdocs_agent_memory.site.outputs import Content, MenuItem, Page
from mkdocs_agent_memory.site.site import Site

# A slot looks like an absolute URL, which the theme's `url` filter leaves alone.
_SLOT = re.compile(r"am-slot:(\d+):")
_MENU_ENTRY = r'(?s)<li class="md-nav__item">\s*<a href="{}".*?</li>'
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

Frame = tuple[list[str], list[int], str]
"""The theme's text and the slots in turn, the numbers of the slots, and an entry of a menu."""


class _Shape(NamedTuple):
    """All of a page that makes a difference to the theme, other than its texts."""

    depth: int
    is_folder: bool
    has_description: bool
    has_toc: bool
    is_in_sidebar: bool
    has_links: tuple[bool, ...]
    """Whether it has a previous page, a next one, entries above and below its own, and topics."""


def applies(config: MkDocsConfig) -> bool:
    """Tell whether the theme is plain Material, and no plugin or hook could see a page."""
    listeners = (
        type(getattr(method, "__self__", None)).__module__
        for event, methods in config.plugins.events.items()
        if event not in _EVENTS_WITHOUT_PAGES
        for method in methods
    )
    return (
        config.theme.dirs == _plain_theme_folders()
        and not config.hooks
        and all(module in _PLUGINS_THAT_ALLOW_FRAMES for module in listeners)
    )


@cache
def _plain_theme_folders() -> list[str]:
    return Theme("material").dirs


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
        self._site_url = escape(site.base_url or "/")
        self._frames: dict[_Shape, Frame] = {}
        self._toc_item = env.get_template("partials/toc-item.html")
        outer = Heading(2, "{0}", "{1}", 0)
        self._leaf = _unindented(self._entry(outer))
        self._branch = _unindented(self._entry(outer, _INNER).replace(self._entry(_INNER), "{2}"))
        probe, url = _probe(), "probe/" if config.use_directory_urls else "probe/page.html"
        real = self.themed(self._page_at(url, probe), str)
        self._is_exact = self._fill(probe, url, str).split() == real.split()

    def html(self, page: Page) -> str:
        """Render a page: from a frame, unless the theme works on its texts, as `feedback` does."""
        url = self._site.url(page.route)
        if self._is_exact:
            return self._fill(page, url, self._site.url)
        return self.themed(self._page_at(url, page), self._site.url)

    def themed(self, page: MemoryPage, url_of: Callable[[str], str]) -> str:
        """Render a page through the theme's template, as MkDocs would."""
        page.read_source(self._config)
        page.active = True
        self._menu.show(page, page.made.make(), url_of)
        try:
            html = self._template.render(get_context(self._nav, [], self._config, page))
        finally:
            page.active = False
            self._menu.hide()
        return self._chrome.add(html, _root(page.url))

    def _fill(self, page: Page, url: str, url_of: Callable[[str], str]) -> str:
        root, content = _root(url), page.make()
        sidebar, topics = content.sidebar or self._menu.projects, content.topics or MenuItem("")
        entries, toc = sidebar.children, list(table_of_contents(content.toc))
        own = next((n for n, one in enumerate(entries) if one.route == page.route), len(entries))
        steps = ([step] if step else [] for step in (content.previous, content.next))
        groups = (*steps, entries[:own], entries[own + 1 :], topics.children)
        shape = _Shape(
            url.count("/"),
            url.endswith("/"),
            bool(page.description),
            bool(toc),
            own < len(entries),
            tuple(map(bool, groups)),
        )
        if shape not in self._frames:
            self._frames[shape] = self._render(shape)
        pieces, numbers, entry = self._frames[shape]
        values = [content.html, self._site_url + url, url.rpartition("/")[2]]
        values += map(escape, (page.title, page.description, sidebar.title, topics.title))
        values += (self._contents(toc), toc[0].id if toc else "")
        for group in groups:
            links = [(root + url_of(item.route), escape(item.title)) for item in group]
            values += (*(links[0] if links else ("", "")), "\n".join(starmap(entry.format, links)))
        pieces = pieces.copy()
        pieces[1::2] = [values[number] for number in numbers]
        return "".join(pieces)

    def _contents(self, links: Iterable[AnchorLink]) -> str:
        """Write a table of contents. Left in the frames, each of its shapes would need one."""
        return "\n".join(
            (self._branch if link.children else self._leaf).format(
                link.id, link.title, self._contents(link.children)
            )
            for link in links
        )

    def _entry(self, *headings: Heading) -> str:
        (link,) = table_of_contents(headings)
        return self._toc_item.render(toc_item=link).strip()

    def _render(self, shape: _Shape) -> Frame:
        """Render the theme around slots, which are numbered as `_fill` lists its values."""
        slots = (f"am-slot:{number}:" for number in range(10**9))
        content, canonical, file_name, title, description, section, project = islice(slots, 7)
        toc_slot, first_heading = next(slots), Heading(2, next(slots), "First", 0)
        # One entry stands for all of its group, or each number of them would need its own frames.
        firsts = {MenuItem(route=next(slots), title=next(slots)): next(slots) for _ in range(5)}
        items = (one if has else None for one, has in zip(firsts, shape.has_links, strict=True))
        previous, following, above, below, topic = items
        own = MenuItem("", "own") if shape.is_in_sidebar else None
        headed = f"<h1>{content}"  # or the theme would add a heading
        filled = Content(
            headed,
            [first_heading] if shape.has_toc else [],
            MenuItem(section, children=[*filter(None, (above, own, below))]),
            previous,
            following,
            topic and MenuItem(project, children=[topic]),
        )
        hollow = Page("own", title, lambda: filled, description if shape.has_description else "")
        anywhere = "am-folder/" * shape.depth + ("" if shape.is_folder else _FILE_NAME)
        stand_in = self._page_at(anywhere, hollow)
        stand_in.canonical_url = stand_in.canonical_url and canonical
        html = self.themed(stand_in, str)
        html, entry = _unindented(html.replace(self._entry(first_heading), toc_slot)), ""
        for item, all_of_them in firsts.items():
            if found := re.search(_MENU_ENTRY.format(item.route), html):
                entry = found[0].replace(item.route, "{0}").replace(item.title, "{1}")
                html = html.replace(found[0], all_of_them)
        pieces = _SLOT.split(html.replace(headed, content).replace(_FILE_NAME, file_name))
        return pieces, [int(number) for number in pieces[1::2]], entry

    def _page_at(self, url: str, page: Page) -> MemoryPage:
        file = File("frame.md", None, self._config.site_dir, self._config.use_directory_urls)
        file.url, file.edit_uri = url, None
        return MemoryPage(page, file, self._config)


def _unindented(html: str) -> str:
    """Drop the theme's indentation, which is two fifths of a page."""
    return html if "<pre" in html else "\n".join(filter(None, map(str.lstrip, html.split("\n"))))


def _root(url: str) -> str:
    return "../" * url.count("/") or "./"


def _probe() -> Page:
    """Make a page with every kind of text, which any filter would change."""

    def text(name: str) -> str:
        return f"The {name} & <its> 'Text', " * 20

    other = MenuItem(text("link"), "other/")
    content = Content(
        f"<h1>{escape(text('content'))}</h1>",
        toc=[Heading(2, "Its-id", "A heading", 0), Heading(3, "Inner-id", text("heading"), 0)],
        sidebar=MenuItem(text("section"), children=[other, MenuItem("", "probe"), other, other]),
        previous=other,
        next=other,
        topics=MenuItem(text("project"), children=[other, MenuItem(text("topic"), "topic/")]),
    )
    return Page("probe", text("title"), lambda: content, text("description"))
