"""Our pages as MkDocs objects, and their place in the site's navigation.

Memories stay out of the global navigation, which every page repeats. It gets only the menu, and
each of our pages adds one bounded section below that while it is rendered.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from html import escape
from typing import Any

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_agent_memory.core.document import Heading
from mkdocs_agent_memory.site import outputs
from mkdocs_agent_memory.site.html import lists
from mkdocs_agent_memory.site.outputs import Content, MenuItem
from mkdocs_agent_memory.site.site import Site


def as_text(text: str) -> Markup:
    """Escape a title once: themes print it as it is, or escape it again unless it is Markup."""
    return Markup(escape(text))


class MemoryPage(Page):
    """A page whose HTML we make.

    Until the theme renders it, its Markdown is empty and its content is only the
    description. So Python-Markdown, other plugins' macros and the host's search index never get
    the text of a memory.
    """

    def __init__(self, made: outputs.Page, file: File, config: MkDocsConfig) -> None:
        super().__init__(as_text(made.title), file, config)
        self.made = made

    @property
    def is_index(self) -> bool:
        """Let only the overview stand for its section, as `navigation.indexes` has it."""
        return self.made.in_menu and not self.made.route

    def read_source(self, config: MkDocsConfig) -> None:
        made = self.made
        self.markdown = ""
        self.meta = {
            "title": self.title,
            "description": as_text(made.description),
            "hide": ["path", "footer"],  # the content has its own breadcrumbs and steps
            "search": {"exclude": not made.findable},
            "render_macros": False,
        }

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = f"<p>{self.meta['description']}</p>"


def table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    top: list[AnchorLink] = []
    open_links: list[AnchorLink] = []
    for heading in headings:
        if heading.level > lists.DEEPEST:
            continue
        link = AnchorLink(as_text(heading.text), heading.id, max(heading.level, 2))
        while open_links and open_links[-1].level >= link.level:
            open_links.pop()
        (open_links[-1].children if open_links else top).append(link)
        open_links.append(link)
    return TableOfContents(top)


class Menu:
    def __init__(self, site: Site, nav: Navigation, pages: Sequence[MemoryPage]) -> None:
        """Take the place of the overview in the user's `nav`, or else go to one of its ends."""
        self.projects = lists.projects(site)
        self._menu: list[StructureItem] = [page for page in pages if page.made.in_menu]
        overview = pages[0]
        spellings = {overview.file.src_uri, overview.url, site.path(""), site.settings.mount}
        siblings, listed = next(_find(nav.items, spellings - {""}), (nav.items, None))
        at = len(siblings) if site.settings.mount else 0
        if listed:
            at = next(number for number, item in enumerate(siblings) if item is listed)
            del siblings[at]
        self._section: Section | None = None
        if site.settings.mount:
            self._section = Section((listed and listed.title) or "Memory", self._menu.copy())
            self._section.parent = listed.parent if listed else None
            siblings.insert(at, self._section)
            self._items, self._end = self._section.children, len(self._menu)
        else:
            siblings[at:at] = self._menu
            self._items, self._end = siblings, at + len(self._menu)
            nav.homepage = overview
        for item in self._menu:
            item.parent = self._section
        if isinstance(listed, Page):
            with suppress(ValueError):
                nav.pages[nav.pages.index(listed)] = overview
        self._shown = 0

    def show(self, page: MemoryPage, content: Content, url_of: Callable[[str], str]) -> None:
        """Fill the page, and add its own sections until `hide`."""

        def link(item: MenuItem) -> Link:
            return Link(as_text(item.title), url_of(item.route))

        made = page.made
        page.content, page.toc = str(content.html), table_of_contents(content.toc)
        page.previous_page = content.previous and link(content.previous)  # type: ignore[assignment]
        page.next_page = content.next and link(content.next)  # type: ignore[assignment]
        own = content.sidebar or self.projects
        if not own.children:
            return
        children = [page if item.route == made.route else link(item) for item in own.children]
        section = Section(as_text(own.title), [*children])
        section.parent = self._section
        if not made.in_menu:
            page.parent = section
            page.active = True
        sections = [section]
        if topics := content.topics:
            sections.insert(0, Section(as_text(topics.title), [*map(link, topics.children)]))
            sections[0].parent = self._section
        self._items[self._end : self._end] = sections
        self._shown = len(sections)

    def hide(self) -> None:
        del self._items[self._end : self._end + self._shown]
        self._shown = 0


def _find(items: list[Any], spellings: set[str]) -> Iterator[tuple[list[Any], Any]]:
    for item in items:
        if isinstance(item, Section):
            yield from _find(item.children, spellings)
        elif (item.file.src_uri if isinstance(item, Page) else item.url) in spellings:
            yield items, item
