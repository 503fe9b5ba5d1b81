"""Use the other cores.

A worker is a fork, so it starts at once and has all that the build has made so far. Only its result
is copied. Where a fork is unsafe or fails, this process does the work, with the same result.
"""

import os
import pickle
import signal
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import suppress
from functools import partial
from typing import IO, Any, Generic, NoReturn, TypeVar

from mkdocs_agent_memory.core.cache import Job

T = TypeVar("T")

MIN_JOBS = 100
"""Files or pages. Fewer are done sooner than a worker could pay for itself."""
MAX_WORKERS = 7
_BATCHES = 40
_STARTED: "weakref.WeakSet[_Worker]" = weakref.WeakSet()


class Task(Generic[T]):
    """A call that is made once: when its result is first wanted, or ahead of that in a worker."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._results: list[T] = []
        self._worker: _Worker | None = None

    def start(self) -> None:
        """Make the call in a worker, if there can be one. That ends once nobody waits for it."""
        self._worker = next(iter(_workers(1, lambda: [self._work()], {})), None)

    def result(self) -> T:
        """Return or raise what the call does. If the worker failed, the call is repeated here."""
        with self._lock:
            if not self._results:
                worker, self._worker = self._worker, None
                self._results = (worker and worker.results()) or [self._work()]
        return self._results[0]


def pays(items: Sized) -> bool:
    """Tell whether that many files are worth a worker."""
    return len(items) >= MIN_JOBS


def run_all(
    function: Callable[..., T], jobs: Sequence[Job], known: Iterable[object] = ()
) -> list[T]:
    """Return the result of each job, in order. Each process takes a batch whenever it is free.

    `known` are large objects that the results may hold. They come back as they are.
    """
    if (wanted := min(len(jobs) // MIN_JOBS - 1, _spare_cores())) < 1:
        return [function(*job) for job in jobs]
    reader, writer = os.pipe()
    os.write(writer, bytes(range(_BATCHES)))
    os.close(writer)

    others: list[_Worker] = []
    ids = {id(one): one for one in known}

    def take_batches(before_each: Callable[[], None] = lambda: None) -> Iterator[tuple[int, T]]:
        for (batch,) in iter(partial(os.read, reader, 1), b""):
            for n in _batch(batch, len(jobs)):
                before_each()
                yield n, function(*jobs[n])

    def use_free_cores() -> None:
        """Fork only for a core that no task has: one process more would only cost memory."""
        if missing := wanted - len(others):
            free = _spare_cores() - sum(worker.is_running() for worker in _STARTED)
            others.extend(_workers(min(missing, free), take_batches, ids))

    try:
        done = dict(take_batches(use_free_cores))
    finally:
        os.close(reader)
    for worker in others:
        done.update(worker.results())
    return [done[n] if n in done else function(*job) for n, job in enumerate(jobs)]


def _batch(number: int, jobs: int) -> range:
    """Return the positions of a batch's jobs.

    A batch has neighbouring jobs, since those often need the same things, which one process then
    works out once. Later batches are smaller, so that all processes end together.
    """
    start, end = (jobs - jobs * (_BATCHES - n) ** 2 // _BATCHES**2 for n in (number, number + 1))
    return range(start, end)


def _workers(
    wanted: int, work: Callable[[], Iterable[Any]], known: dict[int, object]
) -> list["_Worker"]:
    started = []
    with suppress(OSError):
        for _ in range(min(wanted, _spare_cores())):
            started.append(_Worker(work, known))
    return started


class _Worker:
    def __init__(self, work: Callable[[], Iterable[Any]], known: dict[int, object]) -> None:
        self._known = known
        # A nameless file, not a pipe: a full pipe would stall the worker while this one is busy.
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        # Python would swallow a Ctrl-C that comes during its own work around the fork.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            self._pid = os.fork()
            if not self._pid:
                self._run(work, mask)
            self._stop = weakref.finalize(self, _stop, os.getpid(), self._pid, self._output)
            _STARTED.add(self)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _run(self, work: Callable[[], Iterable[Any]], mask: Iterable[int]) -> NoReturn:
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            self._send(work())
            self._output.flush()
            os._exit(0)
        finally:
            os._exit(1)  # never back into the build, nor through its clean-up

    def is_running(self) -> bool:
        with suppress(ChildProcessError):  # it was waited for, or is another process's
            return not os.waitid(os.P_PID, self._pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return False

    def results(self) -> list[Any]:
        """Wait for what the work yielded. The list is empty if the worker failed."""
        _, status = os.waitpid(self._pid, 0)
        self._stop.detach()
        with self._output as output:
            output.seek(0)
            return [] if status else list(self._receive())

    def _send(self, values: Iterable[object]) -> None:
        """Pickle each value as it comes. A known object goes as its `id`, which a fork shares."""
        known = self._known

        class Pickler(pickle.Pickler):
            def persistent_id(self, one: object) -> int | None:
                return id(one) if id(one) in known else None

        pickler = (Pickler if known else pickle.Pickler)(self._output, pickle.HIGHEST_PROTOCOL)
        for value in values:
            pickler.dump(value)

    def _receive(self) -> Iterator[Any]:
        known = self._known

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, key: int) -> object:
                return known[key]

        unpickler = Unpickler(self._output)
        while self._output.peek(1):
            yield unpickler.load()


def _stop(parent: int, pid: int, output: IO[bytes]) -> None:
    if os.getpid() == parent:
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        output.close()


def _spare_cores() -> int:
    """Count the cores that may get a fork: none where Python calls forking unsafe.

    That is on macOS, whose system libraries may not survive one, and beside another thread, whose
    locks would stay locked in the fork.
    """
    is_safe = hasattr(os, "fork") and sys.platform != "darwin" and threading.active_count() == 1
    return min(_cores() - 1, MAX_WORKERS) if is_safe else 0


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
