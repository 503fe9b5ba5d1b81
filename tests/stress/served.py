"""Compare all that a running `serve` gives with what a cold start does."""

import contextlib
import difflib
import gzip
import os
import re
import time
import urllib.error
import urllib.request
from pathlib import Path

from support.site import serving

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.plugin.config_file import find_setup
from mkdocs_agent_memory.search.layout import FOLDER, MANIFEST
from mkdocs_agent_memory.site import build
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.site import Site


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


def urls(folder):
    """Of every output of the local view, which has all that a published one has."""
    with contextlib.chdir(folder):
        setup = find_setup(())
    made = pipeline.run(setup.settings(), published=False)
    site = Site(made, directory_urls=setup.directory_urls())
    outputs = (*build.outputs(site), *build.late_outputs(site))
    found = {site.file_url(x.path) if isinstance(x, Asset) else site.url(x.route) for x in outputs}
    return found | {site.file_url(f"{FOLDER}/{MANIFEST}")}


def fetch_all(server, wanted):
    """What the server gives for each URL that it has, without the port and the build's time."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    port = server.url[server.url.rindex(":") :].encode()
    varying = re.compile(port + rb"|urn:uuid:[\w-]+|livereload\(\d+, \d+\)")
    found = {}
    for url in wanted:
        with contextlib.suppress(urllib.error.HTTPError), opener.open(server.url + url) as response:
            found[url] = varying.sub(b"/", response.read())
    return found


def assert_as_cold_start(server, folder, seen, host="127.0.0.1", story=(), seconds=20):
    """`seen` gathers the URLs of each call, so that a page which should be gone is asked for."""
    seen |= urls(folder)
    with serving(folder, host=host) as fresh:
        cold = fetch_all(fresh, seen)
    assert any(url.endswith(MANIFEST) for url in cold), "the search index is compared too"
    deadline = time.monotonic() + seconds
    while (warm := fetch_all(server, seen)) != cold:  # a rebuild may not have started yet
        assert time.monotonic() < deadline, "\n".join([*story, *differences(warm, cold)[:80]])
        time.sleep(0.1)
