"""What a newcomer to a project should read first."""

import heapq

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.context.places import context_route, listing_route
from mkdocs_agent_memory.site.site import Site

_LISTED = 5
_LISTED_ALONE = 20
"""Instruction files, where the project has nothing else to show."""


def start_here(site: Site, project: Project) -> Markup:
    def citations(memory: Memory) -> int:
        return len(site.view.backlinks[memory.key])

    current = [memory for memory in project.memories if not memory.status]
    rules = [memory for memory in current if memory.type == "feedback"]
    cited = heapq.nlargest(_LISTED, filter(citations, current), key=citations)
    instructions = list(site.contexts.projects[project.id].instructions.values())
    limit = _LISTED if project.memories or project.indexes else _LISTED_ALONE
    return site.render(
        "start.html",
        project,
        project=project,
        instructions=instructions[:limit],
        instruction_count=len(instructions),
        listing=listing_route(project),
        explorer=context_route(project),
        rules=heapq.nlargest(_LISTED, rules, key=citations),
        rule_count=len(rules),
        cited=[(memory, citations(memory)) for memory in cited],
        # An index gets its new entries last, which decides between memories of one commit.
        newest=heapq.nlargest(_LISTED, reversed(current), key=lambda memory: memory.modified),
    )
