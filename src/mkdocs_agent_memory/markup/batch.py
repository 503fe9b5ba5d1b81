"""Parse many texts on all cores.

The workers are plain subprocesses that run this module. `multiprocessing` would either fork a
process that has threads, or import the main script again, which may be a user's own.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import IO

from mkdocs_agent_memory.markup.parser import parse
from mkdocs_agent_memory.model.document import Document

MIN_SHARE = 600_000
"""Characters. Less is parsed before a worker has started."""
MAX_WORKERS = 7
_START_UP = 450_000
"""The characters that this process parses while a worker starts."""


def parse_all(texts: Sequence[str]) -> dict[str, Document]:
    """The share of a worker that cannot start or fails is parsed here."""
    total = sum(map(len, texts))
    workers = max(0, min(_cores() - 1, total // MIN_SHARE - 1, MAX_WORKERS))
    share = (total - _START_UP) // (workers + 1)
    shares: list[list[str]] = [[] for _ in range(workers + 1)]
    before = 0
    for text in texts:
        shares[min(before // share, workers) if workers else 0].append(text)
        before += len(text)
    documents: dict[str, Document] = {}
    with ExitStack() as stack:
        started = []
        with suppress(OSError):
            for theirs in shares[:-1]:
                started.append((theirs, *_start(theirs, stack)))
        documents.update((text, parse(text)) for text in shares[-1])
        for theirs, process, output in started:
            if process.wait() == 0:
                output.seek(0)
                with suppress(pickle.UnpicklingError, EOFError):
                    documents.update(zip(theirs, pickle.load(output), strict=True))
    return {text: documents.get(text) or parse(text) for text in texts}


def _start(texts: list[str], stack: ExitStack) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
    """Nameless files, not pipes: a full pipe would stall the worker while this process is busy."""
    with tempfile.TemporaryFile() as work:
        pickle.dump(texts, work)
        work.seek(0)
        output = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # -P keeps the working directory off the worker's import path.
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(command, stdin=work, stdout=output, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process, output


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


if __name__ == "__main__":
    gc.disable()
    pickle.dump([parse(text) for text in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # freeing every object one by one would only keep the build waiting
