"""The features, in the order of their panels and their entries in the menu."""

from mkdocs_agent_memory.site import briefing, for_agents
from mkdocs_agent_memory.site.pages import browse, changes, context, graph, health, outgoing
from mkdocs_agent_memory.site.panels import backlinks, facts, related, review
from mkdocs_agent_memory.site.site import Feature

_PREVIEWS = Feature(styles=("previews.css",), scripts=("previews.js",))


FEATURES = (
    facts.STATUS,
    backlinks.FEATURE,
    _PREVIEWS,
    facts.PROPERTIES,
    related.FEATURE,
    browse.FEATURE,
    graph.FEATURE,
    changes.FEATURE,
    health.FEATURE,
    review.FEATURE,
    outgoing.FEATURE,
    context.FEATURE,
    facts.AUTHORS,
    for_agents.FEATURE,
    briefing.FEATURE,
)
