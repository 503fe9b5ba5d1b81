"""Lists of memories, the same wherever they appear."""

from collections.abc import Iterable

from markupsafe import Markup

from mkdocs_agent_memory.model.view import Memory, Project
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.site import Site

_MAX_SUMMARY = 240


def rows(
    site: Site,
    memories: Iterable[Memory],
    at: Memory | Project | str,
    *,
    with_project: bool = True,
    with_type: bool = True,
) -> Markup:
    root = site.root(at)
    items = [(memory, shorten(summary_text(site, memory), _MAX_SUMMARY)) for memory in memories]
    return site.render(
        "rows.html", "", root=root, items=items, with_project=with_project, with_type=with_type
    )


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
