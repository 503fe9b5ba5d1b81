"""A status line for a long build, on a terminal only."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mkdocs_agent_memory.workers import IDLE_THREAD

_QUIET_SECONDS = 1.0
_CLEAR = "\r\x1b[K"


@contextmanager
def progress(doing: str) -> Iterator[None]:
    if not (sys.stderr.isatty() and logging.getLogger("mkdocs").isEnabledFor(logging.INFO)):
        yield
        return
    start, done = time.monotonic(), threading.Event()

    def tick() -> None:
        while not done.wait(_QUIET_SECONDS):
            _show(f"{_CLEAR}agent-memory: {doing}… {time.monotonic() - start:.0f} s")
        _show(_CLEAR)

    thread = threading.Thread(target=tick, name=IDLE_THREAD, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
