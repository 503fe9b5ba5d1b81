"""`catalog.json`: the site's projects and memories, for scripts."""

import json
from collections.abc import Iterator

from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Asset]:
    yield Asset("catalog.json", lambda: _catalog(site))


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
