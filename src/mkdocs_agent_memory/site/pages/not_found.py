"""What the theme's 404 page offers: the project that the URL names, and a search."""

import re

from mkdocs_agent_memory.site.pages.overview import PROJECT_LIST
from mkdocs_agent_memory.site.site import Site

_THEMES_HEADING = re.compile(r"<h1\b.*?</h1>(?:\s*<p\b.*?</p>)?", re.S)


def with_offers(site: Site, html: str, root: str) -> str:
    """`root` is the site's absolute path, since this one page is served at every depth."""
    offers = site.render("not-found.html", "", root=root.rstrip("/") + "/", probe=PROJECT_LIST)
    return _THEMES_HEADING.sub(lambda heading: heading[0] + str(offers), html, count=1)
