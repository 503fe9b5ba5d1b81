"""Our styles and scripts, and the memories' images."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.scripts import bundle
from mkdocs_agent_memory.site.site import ASSETS, Site

_FOLDER = Path(__file__).parent / "assets"
_SCRIPTS = ("search.js", "overview.js", "not-found.js")


def emit(site: Site) -> Iterator[Asset]:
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
