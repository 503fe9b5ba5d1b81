"""Runs Pagefind in the background, and puts its output in place."""

import atexit
import json
import math
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from mkdocs_agent_memory.model.errors import UserError
from mkdocs_agent_memory.search.document import document
from mkdocs_agent_memory.search.manifest import manifest, newest_first
from mkdocs_agent_memory.search.record import Record

PART_BYTES = 5_500_000
"""Pagefind needs some 65 times its input in memory, so a large site is indexed in parts."""

PARTS_AT_ONCE = 2
"""Most of Pagefind's work is on one thread. More parts at once would raise the peak of memory."""

_SHARED_FILES = ("pagefind.js", "wasm.en.pagefind")
_REINSTALL = "Reinstall it with: pip install --force-reinstall 'pagefind[bin]'"


class Indexer:
    """Starts indexing at once. End it with `finish` or `cancel`."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._rows = newest_first(records)
        self._lock = threading.Lock()
        self._cancelled = False
        self._processes: list[subprocess.Popen[bytes]] = []
        self._parts: list[Future[object]] = []
        self._pool = ThreadPoolExecutor(PARTS_AT_ONCE, "pagefind")
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="agent-memory-search-"))
        except OSError as error:
            raise _cannot_write(error, "the temporary folder") from error
        atexit.register(self.cancel)
        try:
            self._start()
        except BaseException as error:
            self.cancel()
            if isinstance(error, OSError):
                raise _cannot_write(error, self._folder.parent) from error
            raise

    def finish(self, destination: Path) -> None:
        """Wait, then replace `destination` with the index. After `cancel`, leave it as it is."""
        try:
            parts = []
            for number, part in enumerate(self._parts):
                parts.append(part.result())
                # Now, while later parts are still being indexed, it costs no time.
                shutil.rmtree(self._folder / str(number), ignore_errors=True)
            with self._lock:
                if not self._cancelled:
                    self._install(parts, destination)
        except OSError as error:
            raise _cannot_write(error, destination) from error
        finally:
            self.cancel()

    def cancel(self) -> None:
        """Stop and clean up. It may be called from any thread, and more than once."""
        with self._lock:
            self._cancelled = True
            for process in self._processes:
                process.kill()
        self._pool.shutdown()
        shutil.rmtree(self._folder, ignore_errors=True)
        atexit.unregister(self.cancel)

    def _start(self) -> None:
        # The input is written here, not in the pool: beside a busy main thread, each of its
        # thousands of system calls would wait for the interpreter's lock.
        (self._folder / "bundle").mkdir()
        parts = _divide([document(record, row) for row, record in enumerate(self._rows)])
        for number, documents in enumerate(parts):
            source = self._folder / str(number)
            source.mkdir()
            for name, content in enumerate(documents):
                (source / f"{name}.html").write_bytes(content)
            command = [_executable(), "--silent", "--site", source.name]
            command += ["--output-path", f"bundle/{number}"]
            # Some eight pages to a file: a static host takes long over thousands of small files.
            command += ["--max-fragments", str(max(250, len(documents) // 8))]
            self._parts.append(
                self._pool.submit(self._index, command, number, len(documents), len(parts))
            )

    def _index(self, command: list[str], number: int, pages: int, parts: int) -> object:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PAGEFIND_")}
        # A search fetches a chunk of each part for each word, so more parts need smaller chunks.
        environment["PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE"] = str(max(20_000 // parts, 5_000))
        with self._lock:
            if self._cancelled:
                return None
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self._folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
            except OSError as error:
                raise UserError(f"Cannot run Pagefind: {error.strerror}. {_REINSTALL}") from error
            self._processes.append(process)
        _yield_to_pages(process.pid)
        said = " ".join(process.communicate()[0].decode(errors="replace").split())[-400:]
        if self._cancelled:
            return None
        entry = _complete_entry(self._folder / "bundle" / str(number), pages)
        if process.returncode or entry is None:
            raise UserError(
                f"Pagefind could not build the search index (exit status {process.returncode}): "
                f"{said or 'it gave no reason'}. Check that memory and {self._folder.parent} "
                "have room."
            )
        return entry

    def _install(self, parts: list[object], destination: Path) -> None:
        bundle = self._folder / "bundle"
        for file in list(bundle.glob("*/*.*")):
            if file.name in _SHARED_FILES:
                file.replace(bundle / file.name)
            elif file.suffix != ".pf_meta":
                file.unlink()
        (bundle / "index.json").write_text(manifest(self._rows, parts), encoding="ascii")
        _replace(destination, bundle)


def _yield_to_pages(process: int) -> None:
    """Making the pages cannot use a second core, so it should not have to share its one."""
    if hasattr(os, "setpriority"):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, os.getpriority(os.PRIO_PROCESS, 0) + 7)


def _divide(documents: list[bytes]) -> list[list[bytes]]:
    """Consecutive parts of about the same size."""
    total = sum(map(len, documents))
    count = math.ceil(total / PART_BYTES)
    parts: dict[int, list[bytes]] = {}
    before = 0
    for content in documents:
        parts.setdefault(before * count // total, []).append(content)
        before += len(content)
    return list(parts.values())


def _executable() -> str:
    try:
        from pagefind_bin import get_executable  # type: ignore[import-untyped]

        return str(get_executable())
    except (ImportError, FileNotFoundError) as error:
        raise UserError(f"Search needs Pagefind, which is missing. {_REINSTALL}") from error


def _complete_entry(part: Path, pages: int) -> object:
    """Pagefind's description of a part, or None unless every page is in it."""
    try:
        entry = json.loads((part / "pagefind-entry.json").read_bytes())
        return entry if entry["languages"]["en"]["page_count"] == pages else None
    except (OSError, ValueError, KeyError):
        return None


def _replace(destination: Path, source: Path) -> None:
    """Copy first, since the source may be on another disk. Then two renames make the change."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".search-", dir=destination.parent) as staging:
        new = shutil.move(source, Path(staging, "new"))
        if destination.exists():
            destination.rename(Path(staging, "old"))
        Path(new).rename(destination)


def _cannot_write(error: OSError, place: object) -> UserError:
    # shutil.Error lists every file that it could not copy, as (source, target, reason).
    reason = error.args[0][0][2] if isinstance(error, shutil.Error) else error.strerror or error
    return UserError(
        f"Cannot write the search index to {place}: {reason}. Check its free space and permissions."
    )
