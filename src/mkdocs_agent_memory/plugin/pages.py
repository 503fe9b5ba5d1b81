"""Our pages and assets as MkDocs objects."""

from collections.abc import Sequence
from html import escape

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_agent_memory.model.document import Heading
from mkdocs_agent_memory.site import outputs, toc


def as_text(text: str) -> Markup:
    """Themes print titles without escaping them, or escape them again unless they are Markup."""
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
        """Only the overview stands for its section, as `navigation.indexes` has it."""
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

    def reveal(self, content: outputs.Content) -> None:
        self.content = str(content.html)
        self.toc = table_of_contents(content.toc)


def table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    top: list[AnchorLink] = []
    open_links: list[AnchorLink] = []
    for heading in headings:
        if heading.level > toc.DEEPEST:
            continue
        link = AnchorLink(as_text(heading.text), heading.id, max(heading.level, 2))
        while open_links and open_links[-1].level >= link.level:
            open_links.pop()
        (open_links[-1].children if open_links else top).append(link)
        open_links.append(link)
    return TableOfContents(top)
