"""Run the search indexer beside the build."""

import logging
import threading
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.site.pages.search import records
from mkdocs_agent_memory.site.search import Indexer, Record
from mkdocs_agent_memory.site.site import ASSETS, Site

log = logging.getLogger("mkdocs.plugins.agent_memory")

_SERVED_BUNDLE = ".agent-memory/pagefind"
"""MkDocs empties `site_dir` before each rebuild, but for its dot entries."""


class Search:
    """A build waits for its index. A rebuild under `serve` keeps the old one meanwhile."""

    def __init__(self, *, serving: bool) -> None:
        self._serving = serving
        self._indexer: Indexer | None = None
        self._thread: threading.Thread | None = None
        self._wanted: list[Record] = []
        self._indexed: list[Record] | None = None

    def bundle(self, site: Site) -> str:
        """The index's folder, relative to the site's root."""
        return _SERVED_BUNDLE if self._serving else site.path(f"{ASSETS}/pagefind")

    def start(self, site: Site) -> None:
        self.cancel()
        self._wanted = records(site)
        if self._indexed is None:
            self._indexer = Indexer(self._wanted)

    def finish(self, site: Site, site_dir: str) -> None:
        destination = Path(site_dir, self.bundle(site))
        if self._wanted == self._indexed:
            return
        # The old index may hold what is now withheld, so a published site does not keep it.
        if self._indexer or site.view.published:
            (self._indexer or Indexer(self._wanted)).finish(destination)
            self._indexer, self._indexed = None, self._wanted
            return
        self._indexer = Indexer(self._wanted)
        arguments = (self._indexer, self._wanted, destination)
        self._thread = threading.Thread(target=self._catch_up, args=arguments, daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        indexer, self._indexer = self._indexer, None
        if indexer:
            indexer.cancel()
        if self._thread:
            self._thread.join()

    def _catch_up(self, indexer: Indexer, wanted: list[Record], destination: Path) -> None:
        self._indexed = []
        try:
            indexer.finish(destination)
        except UserError as error:
            log.error("agent-memory: %s", error)
        if self._indexer is indexer:
            self._indexed = wanted
