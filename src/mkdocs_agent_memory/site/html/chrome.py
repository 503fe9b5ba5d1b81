"""Add our styles, our scripts and the search button to every page, and offers to the 404 page.

They go into the theme's finished HTML, so they need no template of the theme to be replaced and
survive a user's overrides.
"""

import re

from mkdocs_agent_memory.site import search
from mkdocs_agent_memory.site.pages.overview import PROJECT_LIST
from mkdocs_agent_memory.site.site import ASSETS, Site, templates

_THEMES_HEADING = re.compile(r"<h1\b.*?</h1>(?:\s*<p\b.*?</p>)?", re.S)


def with_offers(site: Site, html: str, root: str) -> str:
    """`root` is the site's absolute path, since this one page is served at every depth."""
    offers = site.render("not-found.html", "", root=root.rstrip("/") + "/", probe=PROJECT_LIST)
    return _THEMES_HEADING.sub(lambda heading: heading[0] + str(offers), html, count=1)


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


class Chrome:
    def __init__(self, site: Site, *, host_has_search: bool) -> None:
        self._site = site
        self._host_has_search = host_has_search
        self._by_root: dict[str, tuple[str, str]] = {}

    def add(self, html: str, root: str) -> str:
        """`root` is the way from the page to the site's root."""
        root = root.rstrip("/") + "/"
        if root not in self._by_root:
            self._by_root[root] = self._render(root)
        head, button = self._by_root[root]
        for place in _BUTTON_PLACES:
            if match := place.search(html):
                html = html[: match.end()] + button + html[match.end() :]
                break
        return html.replace("</head>", f"{head}</head>", 1)

    def _render(self, root: str) -> tuple[str, str]:
        page = root + self._site.url(search.ROUTE)
        head = templates().get_template("head.html")
        button = templates().get_template("search-button.html")
        assets = root + self._site.file_url(ASSETS)
        return (
            head.render(root=root, assets=assets, page=page),
            button.render(href=page, compact=self._host_has_search),
        )
