"""Call a pure function on many inputs, on all cores.

The workers are plain subprocesses that run this module. `multiprocessing` would either fork a
process that has threads, or import the main script again, which may be a user's own.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import accumulate
from typing import TypeVar

from mkdocs_agent_memory.model.cache import Job

T = TypeVar("T")

MAX_WORKERS = 7
_START_UP = 400_000
"""The characters that this process gets through while a worker starts."""


def run_all(function: Callable[..., T], jobs: Sequence[Job], size: Callable[[Job], int]) -> list[T]:
    """The result of each job, in order. `size` gives the characters of text in one."""
    ends = list(accumulate(map(size, jobs)))
    total = ends[-1] if ends else 0
    workers = max(0, min(_cores() - 1, total // _START_UP - 1, MAX_WORKERS))
    shares: list[list[Job]] = [[] for _ in range(workers + 1)]
    for job, end in zip(jobs, ends, strict=True):
        shares[workers and max(0, end - 1 - _START_UP) * len(shares) // (total - _START_UP)].append(
            job
        )
    with ExitStack() as stack:
        waits = [lambda: None, *(_start(function, share, stack) for share in shares[1:])]
        return [
            result
            for share, wait in zip(shares, waits, strict=True)
            for result in wait() or [function(*job) for job in share]
        ]


def _start(
    function: Callable[..., T], jobs: list[Job], stack: ExitStack
) -> Callable[[], list[T] | None]:
    """Start a worker. What is returned waits for its results, which are None if it failed."""
    # Nameless files, not pipes: a full pipe would stall the worker while this process is busy.
    try:
        output = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with tempfile.TemporaryFile() as work:
            pickle.dump((function, jobs), work)
            work.seek(0)
            # -P keeps the working directory off the worker's import path.
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(
                command, stdin=work, stdout=output, stderr=subprocess.DEVNULL
            )
    except OSError:
        return lambda: None
    stack.enter_context(process)
    stack.callback(process.kill)

    def wait() -> list[T] | None:
        results = None
        if process.wait() == 0:
            output.seek(0)
            with suppress(pickle.UnpicklingError, EOFError):
                results = pickle.load(output)
        return results

    return wait


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


if __name__ == "__main__":
    gc.disable()  # all that it makes lives to its end
    work, share = pickle.load(sys.stdin.buffer)
    pickle.dump([work(*job) for job in share], sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # freeing every object one by one would only keep the build waiting
