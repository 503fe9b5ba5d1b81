"""An agent's whole config folder, such as `~/.claude`, of which only the memory is read."""

from mkdocs_agent_memory.model.settings import Source
from mkdocs_agent_memory.sources.layouts import Found, projects, subagents
from mkdocs_agent_memory.sources.slugs import is_slug
from mkdocs_agent_memory.sources.walk import children


def detect(source: Source) -> Found | None:
    root = Source(source.path / "projects", source.author)
    if not any(is_slug(child.name) for child in children(root.path)):
        return None
    agents = Source(source.path / "agent-memory", source.author)
    found = projects.detect(root) or Found([], [])
    return Found(
        found.folders + subagents.read(agents).folders, [root.path, agents.path, *found.places]
    )
