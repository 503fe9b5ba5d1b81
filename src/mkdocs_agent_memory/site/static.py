"""Our styles and scripts, and the memories' images."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.site.features import FEATURES
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import ASSETS, Site

_FOLDER = Path(__file__).parent / "assets"


def emit(site: Site) -> Iterator[Asset]:
    joined = {
        "site.css": ["site.css", "search.css", *(name for f in FEATURES for name in f.styles)],
        "site.js": [name for feature in FEATURES for name in feature.scripts],
    }
    for name, parts in joined.items():
        texts = ((_FOLDER / part).read_text(encoding="utf-8") for part in parts)
        yield Asset(f"{ASSETS}/{name}", "\n".join(texts))
    for path in sorted(_FOLDER.rglob("*")):
        name = path.relative_to(_FOLDER).as_posix()
        if path.is_file() and not any(name in parts for parts in joined.values()):
            yield Asset(f"{ASSETS}/{name}", path)
    for key, path in site.view.images.items():
        yield Asset(f"projects/{key}", path)
