"""A status line for a long build, on a terminal only."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_CLEAR = "\r\x1b[K"


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Count the seconds of a step. A timer does that, since a thread would make forks unsafe."""
    is_main = threading.current_thread() is threading.main_thread()
    is_wanted = sys.stderr.isatty() and logging.getLogger("mkdocs").isEnabledFor(logging.INFO)
    if not (is_wanted and is_main and hasattr(signal, "setitimer")):
        yield
        return
    start = time.monotonic()

    def tick(*_: object) -> None:
        _show(f"{_CLEAR}agent-memory: {doing}… {time.monotonic() - start:.0f} s")

    before = signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, _QUIET_SECONDS, _QUIET_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
        _show(_CLEAR)


def _show(text: str) -> None:
    """Write past the stream's buffer, which the interrupted code may be using."""
    os.write(sys.stderr.fileno(), text.encode(sys.stderr.encoding, "replace"))
