"""Our styles and scripts, and the memories' images."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.scripts import bundle
from mkdocs_agent_memory.site.site import ASSETS, Site

_FOLDER = Path(__file__).parent / "assets"
_SCRIPTS = ("search.js", "overview.js", "not-found.js")


def emit(site: Site) -> Iterator[Asset]:
    styles = ["site.css", "search.css", *(name for f in FEATURES for name in f.styles)]
    yield Asset(f"{ASSETS}/site.css", "\n".join((_FOLDER / s).read_text("utf-8") for s in styles))
    sources = {path.name: path.read_text("utf-8") for path in _FOLDER.glob("*.js")}
    for name, text in bundle(sources, [*_SCRIPTS, *(s for f in FEATURES for s in f.scripts)]):
        yield Asset(f"{ASSETS}/{name}", text)
    for path in sorted(_FOLDER.glob("vendor/*/LICENSE")):
        yield Asset(f"{ASSETS}/{path.relative_to(_FOLDER).as_posix()}", path.read_bytes())
    for key, picture in site.view.images.items():
        yield Asset(f"projects/{key}", picture.data)
