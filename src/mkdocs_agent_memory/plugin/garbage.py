"""Keep Python's search for garbage cycles out of a build, whose objects all live to its end.

docs/performance.md has the measurement.
"""

import atexit
import gc


def pause() -> None:
    gc.disable()
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # or Python would look through it all on the way out


def resume() -> None:
    """Count every object as old, which spares the search that would start at once."""
    gc.freeze()
    gc.unfreeze()
    gc.enable()


def collect() -> None:
    """Free earlier builds, and resume."""
    gc.collect()
    gc.enable()


def exempt_all() -> None:
    """Leave all that exists now out of later searches. Counting references still frees it."""
    gc.freeze()
