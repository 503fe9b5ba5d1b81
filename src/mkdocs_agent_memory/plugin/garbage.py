"""Keep Python's search for garbage cycles out of a build, whose objects all live to its end.

docs/performance.md has the measurement.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def pause(*, collects_later: bool) -> None:
    """Stop the search. Free the last build first, unless the caller does that in idle time."""
    if not collects_later:
        gc.collect()  # what `resume` left of an earlier build in this process
    gc.disable()
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # or Python would look through it all on the way out


def resume() -> None:
    """Count every object as old, which spares the search that would start at once."""
    gc.freeze()
    gc.unfreeze()
    gc.enable()


@contextmanager
def paused() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        resume()
