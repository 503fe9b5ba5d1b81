"""Lists of memories, the same wherever they appear."""

from collections.abc import Iterable

from markupsafe import Markup

from mkdocs_agent_memory.model import memo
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
    listed = list(memories)

    def render() -> Markup:
        items = [(memory, shorten(summary_text(site, memory), _MAX_SUMMARY)) for memory in listed]
        shown = {"with_project": with_project, "with_type": with_type}
        return site.render("rows.html", at, items=items, **shown)

    key = (rows, site.root(at), with_project, with_type, *map(site.basis, listed))
    return memo.recall(key, render)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
