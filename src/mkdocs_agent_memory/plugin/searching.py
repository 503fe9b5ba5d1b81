"""Write the search index into the site."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mkdocs_agent_memory import workers
from mkdocs_agent_memory.search.layout import FOLDER
from mkdocs_agent_memory.search.record import Record
from mkdocs_agent_memory.site.records import records
from mkdocs_agent_memory.site.site import Site

log = logging.getLogger("mkdocs.plugins.agent_memory")


class _Index(NamedTuple):
    made_from: tuple[list[Record], bool]
    files: workers.Task[dict[str, bytes]]


class Search:
    """A build waits for its index. A rebuild under `serve` shows its pages first.

    Each build has removed the last index, so an open page waits for the new one, and never shows
    a hit that is gone.
    """

    def __init__(self, *, serving: bool) -> None:
        self._is_serving = serving
        self._background = ThreadPoolExecutor(1, "search-index")
        self._lock = threading.Lock()
        self._wanted: _Index | None = None
        self._last: _Index | None = None

    def start(self, site: Site) -> None:
        wanted = (list(site.derived(records).values()), site.view.published)
        if self._last and self._last.made_from == wanted:
            self._wanted = self._last
        else:
            self._wanted = _Index(
                wanted, workers.Task(partial(_files, *wanted), in_worker=workers.pays(wanted[0]))
            )

    def finish(self, site: Site, site_dir: str) -> None:
        assert self._wanted
        folder, is_first = Path(site_dir, site.path(FOLDER)), not self._last
        self._last = self._wanted
        if is_first or not self._is_serving:
            self._write(self._wanted, folder)
        else:
            self._background.submit(self._catch_up, self._wanted, folder)

    def cancel(self) -> None:
        """Write no index that is still being made."""
        with self._lock:
            self._wanted = None

    def _catch_up(self, index: _Index, folder: Path) -> None:
        try:
            if index is self._wanted:
                self._write(index, folder)
        except Exception as error:  # the pool would keep it to itself
            log.error("agent-memory: The search index cannot be written: %r", error)

    def _write(self, index: _Index, folder: Path) -> None:
        files = index.files.result()
        with self._lock:
            if index is self._wanted:
                folder.mkdir(parents=True, exist_ok=True)
                for name, content in files.items():
                    (folder / name).write_bytes(content)


def _files(found: list[Record], published: bool) -> dict[str, bytes]:
    from mkdocs_agent_memory.search.index import index_files  # numpy is slow to import

    return index_files(found, published=published)
