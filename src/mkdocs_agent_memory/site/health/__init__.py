"""What is wrong: the health pages, the fix prompts, and the notices for other pages."""

from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.health import listing, notices

FEATURE = Feature(
    emit=listing.first_pages,
    emit_late=listing.late_outputs,
    below_overview=notices.on_overview,
    styles=("health.css",),
    scripts=("health.js",),
)
