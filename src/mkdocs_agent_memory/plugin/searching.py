"""Write the search index into the site."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mkdocs_agent_memory.search.layout import FOLDER
from mkdocs_agent_memory.search.record import Record
from mkdocs_agent_memory.site.records import records
from mkdocs_agent_memory.site.site import Site

log = logging.getLogger("mkdocs.plugins.agent_memory")


class Search:
    """A build waits for its index. A rebuild under `serve` shows its pages first.

    Each build has removed the last index, so an open page waits for the new one, and never shows
    a hit that is gone.
    """

    def __init__(self, *, serving: bool) -> None:
        self._serving = serving
        self._background = ThreadPoolExecutor(1, "search-index")
        self._lock = threading.Lock()
        self._wanted: object = None
        self._last: tuple[object, dict[str, bytes]] | None = None

    def bundle(self, site: Site) -> str:
        return site.path(FOLDER)

    def start(self, site: Site) -> None:
        site.derived(records)

    def finish(self, site: Site, site_dir: str) -> None:
        folder = Path(site_dir, site.path(FOLDER))
        self._wanted = wanted = (list(site.derived(records).values()), site.view.published)
        if self._serving and self._last:
            self._background.submit(self._catch_up, wanted, folder)
        else:
            self._write(wanted, folder)

    def cancel(self) -> None:
        """Write no index that is still being made."""
        with self._lock:
            self._wanted = None

    def _catch_up(self, wanted: tuple[list[Record], bool], folder: Path) -> None:
        try:
            if wanted is self._wanted:
                self._write(wanted, folder)
        except Exception as error:  # the pool would keep it to itself
            log.error("agent-memory: The search index cannot be written: %r", error)

    def _write(self, wanted: tuple[list[Record], bool], folder: Path) -> None:
        from mkdocs_agent_memory.search.index import index_files  # numpy is slow to import

        if not self._last or self._last[0] != wanted:
            self._last = wanted, index_files(wanted[0], published=wanted[1])
        with self._lock:
            if wanted is self._wanted:
                folder.mkdir(parents=True, exist_ok=True)
                for name, content in self._last[1].items():
                    (folder / name).write_bytes(content)
