"""Under `serve`, write a file when a browser first asks for it, and do the rest in idle time."""

import logging
import posixpath
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Lock, Thread, Timer
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer

from mkdocs_agent_memory.plugin import garbage

log = logging.getLogger("mkdocs.plugins.agent_memory")

Work = Callable[[], object]

_FINISH_AFTER, _COLLECT_AFTER = 0.5, 2.0
"""Seconds from a build to its checks, and to freeing the build before it."""
_COLLECT_EVERY = 10
"""A rebuild cancels the waiting garbage collection, which would stall it. Every tenth lets it
run, so that memory stays bounded while edits keep coming."""


class OnRequest:
    """Steps into MkDocs's server, which goes on serving the files of `site_dir`."""

    def __init__(self, server: LiveReloadServer) -> None:
        self._server = server
        self._rebuild, self._serve = server.builder, server._serve_request
        server.builder, server._serve_request = self._rebuild_alone, self._write_and_serve  # type: ignore[method-assign]
        self._writing, self._finishing = Lock(), Lock()
        self._beside: list[Thread] = []
        self._write: Callable[[str], None] | None = None
        self._unfinished: Callable[[], None] | None = None
        self._collecting: Timer | None = None
        self._rebuilds = 0

    def run_beside(self, snapshot: Work, *for_pages: Work) -> None:
        """Start work in threads, which the next rebuild waits for.

        A snapshot reads the disk, so it cannot wait. After an edit the open page is about to need
        the rest, and git and numpy let that go on beside the rebuild.
        """
        if not self._beside:
            for_pages = ()  # at the start, they would be in the way of the overview
            garbage.exempt_all()  # a search through the new cache would stall a page each time
        self._beside = [Thread(target=_try, args=[work]) for work in (snapshot, *for_pages)]
        for thread in self._beside:
            thread.start()

    def offer(self, write: Callable[[str], None], finish: Callable[[], None]) -> None:
        """Take a build's way to write a path, and the work that no request waits for."""
        self._write, self._unfinished = write, finish
        _later(_FINISH_AFTER, self._finish)
        self._collecting = _later(_COLLECT_AFTER, garbage.collect)

    def _finish(self) -> None:
        """Do the last build's remaining work, unless that is done."""
        with self._finishing:
            work, self._unfinished = self._unfinished, None
            try:
                if work:
                    work()
            except Exception:
                log.exception("agent-memory: The checks or the history failed.")

    def _rebuild_alone(self) -> None:
        self._rebuilds += 1
        if self._collecting and self._rebuilds % _COLLECT_EVERY:
            self._collecting.cancel()
        with self._finishing, self._writing:
            for thread in self._beside:
                thread.join()
            self._write = self._unfinished = None
            try:
                self._rebuild()
            except BaseException:  # a broken mkdocs.yml reaches no event of the plugin
                garbage.collect()
                raise

    def _write_and_serve(
        self, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes] | None:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        mount = self._server.mount_path
        if path.startswith("/livereload/") or not f"{path}/".startswith(mount):
            return self._serve(environ, start_response)
        path = f"/{path[len(mount) :]}{'index.html' if path.endswith('/') else ''}"
        while True:
            try:
                with self._writing:
                    if write := self._write:
                        write(posixpath.normpath(path).lstrip("/"))
            except OSError as error:
                log.error("agent-memory: The site cannot be written: %s.", error.strerror)
                return None
            response = self._serve(environ, start_response)
            if response is not None or write == self._write:  # else a rebuild took the file away
                return response


def _later(seconds: float, work: Work) -> Timer:
    timer = Timer(seconds, work)
    timer.daemon = True
    timer.start()
    return timer


def _try(work: Work) -> None:
    with suppress(Exception):  # whoever needs the result does it again, and reports that
        work()
