"""The features, in the order of their panels and their entries in the menu."""

from mkdocs_agent_memory.site import (
    actions,
    backlinks,
    changes,
    context,
    for_agents,
    graph,
    health,
    listings,
    outgoing,
    previews,
    properties,
    related,
    status,
    team,
)

FEATURES = (
    status.FEATURE,
    backlinks.FEATURE,
    previews.FEATURE,
    properties.FEATURE,
    related.FEATURE,
    listings.FEATURE,
    graph.FEATURE,
    changes.FEATURE,
    health.FEATURE,
    actions.FEATURE,
    outgoing.FEATURE,
    context.FEATURE,
    team.FEATURE,
    for_agents.FEATURE,
)
