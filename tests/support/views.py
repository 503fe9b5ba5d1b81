"""Read memory into a view without building a site."""

from pathlib import Path

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Policy, Settings, Source


def view_of(*sources, published=True, pins=None, **policy):
    """With no sources, the default ones."""
    given = tuple(s if isinstance(s, Source) else Source(Path(s)) for s in sources)
    settings = Settings(sources=given or None, pins=pins or {}, policy=Policy(**policy))
    return pipeline.run(settings, published=published, stages=()).view


def by_file(view):
    return {memory.file: memory for memory in view.files.values()}
