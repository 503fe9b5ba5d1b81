"""Files that are copied as they are: our styles and scripts, and the memories' images."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import ASSETS, Site

_FOLDER = Path(__file__).parent / "assets"


def emit(site: Site) -> Iterator[Asset]:
    for path in sorted(_FOLDER.rglob("*")):
        if path.is_file():
            yield Asset(f"{ASSETS}/{path.relative_to(_FOLDER).as_posix()}", path)
    for key, path in site.view.images.items():
        yield Asset(f"projects/{key}", path)
