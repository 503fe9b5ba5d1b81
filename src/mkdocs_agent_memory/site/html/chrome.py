"""Add our styles, our scripts and the search button to every page, and offers to the 404 page.

They go into the theme's finished HTML, so they need no template of the theme to be replaced and
survive a user's overrides.
"""

import re

from mkdocs_agent_memory.site import search
from mkdocs_agent_memory.site.pages.overview import PROJECT_LIST
from mkdocs_agent_memory.site.site import ASSETS, Site

_THEMES_HEADING = re.compile(r"<h1\b.*?</h1>(?:\s*<p\b.*?</p>)?", re.S)

_BUTTON_PLACES = (
    re.compile(
        r'<header[^>]*class="md-header.*?'
        r'(?=<div class="md-header__source"|</nav>\s*(?:<nav class="md-tabs|</header>))',
        re.S,
    ),
    re.compile(r'<a class="navbar-brand".*?</a>', re.S),
    re.compile(r'<div class="wy-side-nav-search".*?</a>', re.S),
    re.compile(r"<body[^>]*>"),
)


def with_offers(site: Site, html: str, root: str) -> str:
    """Add offers to the 404 page. It is served at every depth, so `root` is an absolute path."""
    offers = site.render("not-found.html", "", root=root.rstrip("/") + "/", probe=PROJECT_LIST)
    return _THEMES_HEADING.sub(lambda heading: heading[0] + str(offers), html, count=1)


class Chrome:
    def __init__(self, site: Site, *, host_has_search: bool) -> None:
        self._site = site
        self._host_has_search = host_has_search

    def add(self, html: str, root: str) -> str:
        """Add our parts to a page. `root` is the way from that page to the site's root."""
        root = root.rstrip("/") + "/"
        head, button = self._site.derived(_head_and_button, root, self._host_has_search)
        for place in _BUTTON_PLACES:
            if match := place.search(html):
                html = html[: match.end()] + button + html[match.end() :]
                break
        return html.replace("</head>", f"{head}</head>", 1)


def _head_and_button(site: Site, root: str, is_compact: bool) -> tuple[str, str]:
    page, assets = root + site.url(search.ROUTE), root + site.file_url(ASSETS)
    head = site.render("head.html", "", root=root, assets=assets, page=page)
    button = site.render("search-button.html", "", href=page, compact=is_compact)
    return str(head), str(button)  # Markup would escape the page that it is added to
