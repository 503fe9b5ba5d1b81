"""Render the theme once for each shape of page, instead of once for each page.

A frame is the theme's output for a page whose every text is a numbered slot. That is only right
if nothing looks at those texts on the way, so `applies` is strict, and any other site has its
pages rendered by MkDocs one by one.
"""

import re
from collections.abc import Hashable
from dataclasses import replace
from html import escape
from pathlib import Path

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation

from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.plugin.host import SEARCH_PLUGINS
from mkdocs_agent_memory.plugin.navigation import Menu
from mkdocs_agent_memory.plugin.pages import MemoryPage
from mkdocs_agent_memory.site.chrome import Chrome
from mkdocs_agent_memory.site.outputs import MenuItem, Page
from mkdocs_agent_memory.site.site import Site

# A slot looks like an absolute URL, which the theme's `url` filter leaves alone. The theme adds
# a heading to content that has none, so the content's slot has one.
_SLOT = re.compile(r"(?:<h1>)?am-slot:(\d+):")
_LOOKS_AT_PAGES = re.compile(rb"\{[{%][^}]*\b(?:page|pages|nav|nav_item|toc_item)\b")
_FILE_NAME = "am-file.html"

Frame = tuple[list[str], list[int]]
"""The theme's text and the slots in turn, and the numbers of the slots."""


def applies(config: MkDocsConfig) -> bool:
    """For Material, with no other plugin than search, and no override that looks at the page."""
    others = set(config.plugins) - {"agent-memory", *SEARCH_PLUGINS}
    custom_dir = config.theme.custom_dir
    overrides = Path(custom_dir).rglob("*.html") if custom_dir else ()
    return (
        config.theme.name == "material"
        and not others
        and not any(_LOOKS_AT_PAGES.search(path.read_bytes()) for path in overrides)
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
        # Whatever changes the theme's output changes this, so older frames are told apart by it.
        probe = Page("probe", "", "", toc=[Heading(2, "", "", 0)], sidebar=menu.projects)
        self.version = hash((self._site_url, site.url("a"), *self._render(probe, "probe/")[0]))

    def fill(self, page: Page) -> str:
        site = self._site
        url, root = site.url(page.route), site.root(page.route)
        sidebar = page.sidebar or self._menu.projects
        steps = [step for step in (page.previous, page.next) if step]
        values = [page.html, self._site_url + url, url.rpartition("/")[2]]
        values += map(escape, (page.title, page.description, sidebar.title))
        for heading in page.toc:
            values += (heading.id, escape(heading.text))
        for item in (*sidebar.children, *steps):
            values += (root + site.url(item.route), escape(item.title))
        shape = (
            root,
            bool(page.description),
            page.previous is None,
            page.next is None,
            tuple(heading.level for heading in page.toc),
            tuple(item.route == page.route for item in sidebar.children),
        )
        if (frame := self._frames.get(shape)) is None:
            frame = self._frames[shape] = site.cache.call_on(
                (self, replace(page, sidebar=sidebar), url), (self.version, shape), _render
            )
        pieces = frame[0].copy()
        pieces[1::2] = [values[number] for number in frame[1]]
        return "".join(pieces)

    def _render(self, page: Page, url: str) -> Frame:
        """The slots are numbered as `fill` lists its values."""
        assert page.sidebar
        slots = (f"am-slot:{number}:" for number in range(10**9))
        content, canonical, file_name, title, description, section = (next(slots) for _ in range(6))
        toc = [Heading(heading.level, next(slots), next(slots), 0) for heading in page.toc]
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
        file = File("frame.md", None, self._config.site_dir, self._config.use_directory_urls)
        file.url = "am-folder/" * url.count("/") + ("" if url.endswith("/") else _FILE_NAME)
        stand_in = MemoryPage(hollow, file, self._config)
        stand_in.canonical_url = stand_in.canonical_url and canonical
        html = self._chrome.add(self._themed(stand_in), "../" * url.count("/") or "./")
        if "<pre" not in html:  # the theme's indentation is two fifths of a page
            html = re.sub(r"\n\s+", "\n", html)
        pieces = _SLOT.split(html.replace(_FILE_NAME, file_name))
        return pieces, [int(number) for number in pieces[1::2]]

    def _themed(self, page: MemoryPage) -> str:
        page.read_source(self._config)
        page.reveal()
        self._menu.show(page, url_of=str)
        try:
            return self._template.render(get_context(self._nav, [], self._config, page))
        finally:
            page.active = False
            self._menu.hide()


def _render(example: tuple[Frames, Page, str]) -> Frame:
    frames, page, url = example
    return frames._render(page, url)
