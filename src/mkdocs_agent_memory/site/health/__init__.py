"""What is wrong: the health pages, and the notices on the pages that findings affect."""

from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.health import listing, notices

FEATURE = Feature(
    emit=listing.emit,
    above_memory=notices.on_memory,
    above_project=notices.on_project,
    below_overview=notices.on_overview,
    styles=("health.css",),
    scripts=("health.js",),
)
