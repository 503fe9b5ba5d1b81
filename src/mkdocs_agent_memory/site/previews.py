"""Previews of links. The browser fetches the linked page, so a build adds nothing for them."""

from mkdocs_agent_memory.site.feature import Feature

FEATURE = Feature(styles=("previews.css",), scripts=("previews.js",))
