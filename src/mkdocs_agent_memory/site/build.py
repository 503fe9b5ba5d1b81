"""List the site's outputs: those of each kind of page, the catalog, and the static files."""

import json
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from mkdocs_agent_memory.site import briefing, for_agents, search
from mkdocs_agent_memory.site.outputs import Asset, Output
from mkdocs_agent_memory.site.pages import (
    browse,
    changes,
    context,
    graph,
    health,
    memory,
    outgoing,
    overview,
    project,
)
from mkdocs_agent_memory.site.panels import backlinks
from mkdocs_agent_memory.site.scripts import bundle
from mkdocs_agent_memory.site.site import ASSETS, Site

_FOLDER = Path(__file__).parent / "assets"
_STYLES = (
    "site.css", "search.css", "previews.css", "browse.css", "graph.css", "changes.css",
    "health.css", "actions.css", "outgoing.css", "context.css", "for-agents.css",
)  # fmt: skip
_SCRIPTS = (
    "search.js", "overview.js", "not-found.js", "previews.js", "graph.js", "review.js",
    "health.js", "actions.js", "context.js", "for-agents.js",
)  # fmt: skip
"""The modules that run on every page: instant navigation may start at any."""


def outputs(site: Site) -> Iterator[Output]:
    """List what needs neither the checks nor the history, in the order of the menu."""
    yield from overview.outputs(site)
    yield search.page(site)
    yield from project.pages(site)
    yield from backlinks.pages(site)
    yield from browse.first_pages(site)
    yield from graph.outputs(site)
    yield changes.first_page(site)
    yield from health.first_pages(site)
    yield from outgoing.pages(site)
    yield from context.pages(site)
    yield from for_agents.emit(site)
    yield from briefing.outputs(site)
    yield Asset("catalog.json", partial(_catalog, site))
    yield from _static_files(site)
    yield from memory.pages(site)


def late_outputs(site: Site) -> Iterator[Output]:
    """List the rest, which cannot even be listed without the checks or the history."""
    yield from browse.author_pages(site)
    yield from changes.late_outputs(site)
    yield from health.late_outputs(site)


def _catalog(site: Site) -> str:
    view = site.view
    catalog = {
        "version": 1,
        "projects": [
            {"id": p.id, "name": p.name, "url": site.url(p)} for p in view.projects.values()
        ],
        "memories": [
            {
                "project": memory.folder.project,
                "file": memory.file,
                "name": memory.name,
                "title": memory.title,
                "description": memory.description,
                "summary": (abstract := site.reviews.abstract(memory)) and abstract.summary,
                "topic": (abstract and abstract.topic) or None,
                "type": memory.type,
                "author": memory.folder.author,
                "modified": memory.modified.isoformat(),
                "url": site.url(memory),
                "status": memory.status,
                "superseded_by": (newer := view.successor(memory)) and site.url(newer),
                "links": [site.url(view.files[key]) for key in view.links[memory.key]],
                "backlinks": [site.url(found.source) for found in view.backlinks[memory.key]],
            }
            for memory in view.memories()
        ],
    }
    # Escaped so that the file is inert wherever it is pasted, or however it is served.
    return json.dumps(catalog, ensure_ascii=False).replace("<", "\\u003c")


def _static_files(site: Site) -> Iterator[Asset]:
    yield Asset(f"{ASSETS}/site.css", _styles)
    for name, text in _scripts():
        yield Asset(f"{ASSETS}/{name}", partial(str, text))
    for path in sorted(_FOLDER.glob("vendor/*/LICENSE")):
        yield Asset(f"{ASSETS}/{path.relative_to(_FOLDER).as_posix()}", path.read_bytes)
    for key, picture in site.view.images.items():
        yield Asset(f"projects/{key}", partial(bytes, picture.data))


def _styles() -> str:
    return "\n".join((_FOLDER / name).read_text("utf-8") for name in _STYLES)


@cache
def _scripts() -> list[tuple[str, str]]:
    sources = {path.name: path.read_text("utf-8") for path in _FOLDER.glob("*.js")}
    return list(bundle(sources, _SCRIPTS))
