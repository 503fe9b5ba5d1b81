"""Read memory into a view without building a site."""

from pathlib import Path

from mkdocs_agent_memory.model.settings import Policy, Settings, Source
from mkdocs_agent_memory.privacy.assembly import make_view
from mkdocs_agent_memory.sources.library import load_library


def view_of(*sources, published=True, pins=None, **policy):
    """With no sources, the default ones."""
    given = tuple(s if isinstance(s, Source) else Source(Path(s)) for s in sources)
    settings = Settings(sources=given or None, pins=pins or {}, policy=Policy(**policy))
    return make_view(load_library(settings), settings.policy, published=published)[0]


def by_file(view):
    return {memory.file: memory for memory in view.files.values()}
