"""Compare all that a running `serve` has written with what a cold start writes."""

import contextlib
import difflib
import gzip
import os
import re
import tempfile
import time
from pathlib import Path
from unittest import mock

from support.site import serving


def contents(folder):
    """Each file's bytes, unpacked. Files may come and go meanwhile."""
    found = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with contextlib.suppress(OSError, EOFError):
                data = path.read_bytes()
                data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
                found[path.relative_to(folder).as_posix()] = data
    return found


def differences(actual, expected):
    """A line for each file that differs, and the start of its diff."""
    lines = [f"left over: {path}" for path in sorted(actual.keys() - expected.keys())]
    lines += [f"missing: {path}" for path in sorted(expected.keys() - actual.keys())]
    for path in sorted(actual.keys() & expected.keys()):
        if actual[path] != expected[path]:
            sides = [
                side[path].decode(errors="replace").replace("><", ">\n<").replace(',"', ',\n"')
                for side in (expected, actual)
            ]
            diff = list(difflib.unified_diff(*(side.splitlines() for side in sides), n=0))
            lines += [f"differs: {path}", *(f"    {line[:200]!r}" for line in diff[2:8])]
    return lines


@contextlib.contextmanager
def serving_files(folder, host="127.0.0.1"):
    """Yields the server, and a function that reads its site with the port left out."""
    temporary = Path(tempfile.mkdtemp(dir=Path.home()))
    with contextlib.ExitStack() as stack:
        with mock.patch.dict(os.environ, TMPDIR=str(temporary)):
            server = stack.enter_context(serving(folder, host=host))
        (site_dir,) = temporary.glob("mkdocs_*")
        # The feed's ids are made from the site's URL.
        port = re.compile(server.url[server.url.rindex(":") :].encode() + rb"|urn:uuid:[\w-]+")
        yield server, lambda: {p: port.sub(b"/", data) for p, data in contents(site_dir).items()}


def assert_as_cold_start(read, folder, host="127.0.0.1", story=(), seconds=20):
    """Waits, since a rebuild or the search index may still be under way."""
    with serving_files(folder, host) as (_, read_cold):
        cold = read_cold()
    assert any(path.endswith("/search/index.json") for path in cold), (
        "the search index is compared too"
    )
    deadline = time.monotonic() + seconds
    while (warm := read()) != cold:
        assert time.monotonic() < deadline, "\n".join([*story, *differences(warm, cold)[:80]])
        time.sleep(0.1)
