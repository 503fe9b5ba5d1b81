"""What is wrong: the health pages, the fix prompts, and the notices for other pages."""

from mkdocs_agent_memory.site import actions
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.health import listing, notices

FEATURE = Feature(
    emit=listing.emit,
    above_memory=actions.FEATURE.above_memory,
    above_project=actions.FEATURE.above_project,
    below_overview=notices.on_overview,
    styles=("health.css", *actions.FEATURE.styles),
    scripts=("health.js", *actions.FEATURE.scripts),
)
