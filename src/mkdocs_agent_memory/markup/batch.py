"""Parse texts on the other cores, ahead of their use.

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
_OTHER_WORK = 0.5
"""What this process has to do meanwhile, as a share of all the parsing."""


class Ahead:
    """Hands the last of the texts to workers, since they are asked for last."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._stack = ExitStack()
        self._pending: dict[str, tuple[list[str], subprocess.Popen[bytes], IO[bytes]]] = {}
        self._parsed: dict[str, Document] = {}
        total = sum(map(len, texts))
        workers = min(_cores() - 1, total // MIN_SHARE - 1, MAX_WORKERS)
        if workers < 1:
            return
        size = min((total * (1 + _OTHER_WORK) - _START_UP) / (workers + 1), total / workers)
        shares: list[list[str]] = [[] for _ in range(workers)]
        after = 0
        for text in reversed(texts):
            if (number := int(after / size)) < workers:
                shares[number].append(text)
            after += len(text)
        with suppress(OSError):
            for share in shares:
                self._pending |= dict.fromkeys(share, (share, *_start(share, self._stack)))

    def parse(self, text: str) -> Document:
        """Any text. One that no worker has, or whose worker failed, is parsed here."""
        if text in self._pending:
            share, process, output = self._pending[text]
            for theirs in share:
                self._pending.pop(theirs, None)
            if process.wait() == 0:
                output.seek(0)
                with suppress(pickle.UnpicklingError, EOFError):
                    self._parsed.update(zip(share, pickle.load(output), strict=True))
        return self._parsed.get(text) or parse(text)

    def close(self) -> None:
        self._stack.close()
        self._pending, self._parsed = {}, {}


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
    gc.set_threshold(100_000)
    pickle.dump([parse(text) for text in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # freeing every object one by one would only keep the build waiting
