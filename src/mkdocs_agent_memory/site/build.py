"""List everything that the site consists of."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from mkdocs_agent_memory.site import search
from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.outputs import Asset, Output
from mkdocs_agent_memory.site.pages import memory, overview, project
from mkdocs_agent_memory.site.scripts import bundle
from mkdocs_agent_memory.site.site import ASSETS, Site


def _catalog_file(site: Site) -> Iterator[Asset]:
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


_FOLDER = Path(__file__).parent / "assets"
_SCRIPTS = ("search.js", "overview.js", "not-found.js")


def _static_files(site: Site) -> Iterator[Asset]:
    yield Asset(f"{ASSETS}/site.css", _styles)
    for name, text in _scripts():
        yield Asset(f"{ASSETS}/{name}", partial(str, text))
    for path in sorted(_FOLDER.glob("vendor/*/LICENSE")):
        yield Asset(f"{ASSETS}/{path.relative_to(_FOLDER).as_posix()}", path.read_bytes)
    for key, picture in site.view.images.items():
        yield Asset(f"projects/{key}", partial(bytes, picture.data))


def _styles() -> str:
    names = ["site.css", "search.css", *(name for f in FEATURES for name in f.styles)]
    return "\n".join((_FOLDER / name).read_text("utf-8") for name in names)


@cache
def _scripts() -> list[tuple[str, str]]:
    sources = {path.name: path.read_text("utf-8") for path in _FOLDER.glob("*.js")}
    return list(bundle(sources, [*_SCRIPTS, *(s for f in FEATURES for s in f.scripts)]))


EMITTERS: tuple[Callable[[Site], Iterable[Output]], ...] = (
    overview.emit,
    search.emit,
    project.emit,
    *(feature.emit for feature in FEATURES if feature.emit),
    _catalog_file,
    _static_files,
    memory.emit,
)
"""Pages with `in_menu` appear in the sidebar in this order."""


def outputs(site: Site) -> Iterator[Output]:
    for emit in EMITTERS:
        yield from emit(site)


def late_outputs(site: Site) -> Iterator[Output]:
    for feature in FEATURES:
        yield from feature.emit_late(site) if feature.emit_late else ()
