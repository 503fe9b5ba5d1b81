"""Run the search indexer beside the build."""

import logging
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.search import Indexer, Record
from mkdocs_agent_memory.site.pages.search import records
from mkdocs_agent_memory.site.site import ASSETS, Site

log = logging.getLogger("mkdocs.plugins.agent_memory")

_SERVED_BUNDLE = ".agent-memory/pagefind"
"""MkDocs empties `site_dir` before each rebuild, but for its dot entries."""


_HEAD_START_SECONDS = 0.3
"""For the browser to fetch the rebuilt page before indexing takes the cores."""


class Search:
    """A build waits for its index. A rebuild under `serve` leaves it to catch up."""

    def __init__(self, *, serving: bool) -> None:
        self._serving = serving
        self._indexer: Indexer | None = None
        self._thread: threading.Thread | None = None
        self._cancelled = threading.Event()
        self._wanted: list[Record] = []
        self._indexed: Sequence[Record] | None = None
        """None before the first index. A tuple, which equals no list, while it is in doubt."""

    def bundle(self, site: Site) -> str:
        """The index's folder, relative to the site's root."""
        return _SERVED_BUNDLE if self._serving else site.path(f"{ASSETS}/pagefind")

    def start(self, site: Site) -> None:
        """`cancel` must come first."""
        self._cancelled.clear()
        self._wanted = records(site)
        if not self._serving or self._indexed is None:
            self._indexer = Indexer(self._wanted)

    def finish(self, site: Site, site_dir: str) -> None:
        destination = Path(site_dir, self.bundle(site))
        if self._indexer:
            self._indexer.finish(destination)
            self._indexer, self._indexed = None, self._wanted
        elif self._wanted != self._indexed:
            if site.view.published:  # the old index may hold what is now withheld
                shutil.rmtree(destination, ignore_errors=True)
            self._indexed = ()
            self._thread = threading.Thread(target=self._catch_up, args=[destination], daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        self._cancelled.set()
        if self._indexer:
            self._indexer.cancel()
        if self._thread:
            self._thread.join()
        self._indexer = self._thread = None

    def _catch_up(self, destination: Path) -> None:
        if self._cancelled.wait(_HEAD_START_SECONDS):
            return
        try:
            indexer = self._indexer = Indexer(self._wanted)
            if self._cancelled.is_set():
                indexer.cancel()
            indexer.finish(destination)
        except UserError as error:
            log.error("agent-memory: %s", error)
            return
        if not self._cancelled.is_set():
            self._indexed = self._wanted
