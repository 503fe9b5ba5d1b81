"""Measure search.

    python benchmarks/search.py quality FOLDER [QUERIES]   how often the wanted memory is found
    python benchmarks/search.py indexing FOLDER            the CPU time that the index takes
    python benchmarks/search.py cold FOLDER                bytes and time to the first hit in a
                                                           browser, beside Material's

FOLDER is a source of memory, such as a `projects` folder. It is only read. For `quality` and
`indexing` it may be a built site.

Each line of QUERIES has, with tabs between them: a kind of query, the query, and one or more files
that answer it, as `file` or `project/file`. Without QUERIES, each title and file name is a query.
"""

import argparse
import contextlib
import functools
import gc
import http.server
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from mkdocs_agent_memory.search.built_site import BuiltSite
from mkdocs_agent_memory.search.layout import Record
from mkdocs_agent_memory.search.ranking import rank
from mkdocs_agent_memory.search.words import words

OTHERS = ("index", "instructions")
PATIENCE_MS = 600_000
THEME = {"name": "material", "font": False}


def build(folder: Path, config: dict[str, object]) -> Path:
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    (folder / "docs/index.md").write_text("# Home\n")
    (folder / "mkdocs.yml").write_text(json.dumps({"site_name": "Memory", "theme": THEME} | config))
    agents = ("CLAUDE_CONFIG_DIR", "APR_CONFIG", "CODEX_HOME", "XDG_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(agents)}
    environment |= {"HOME": str(folder), "NO_MKDOCS_2_WARNING": "1"}
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet"]
    subprocess.run(command, cwd=folder, env=environment, check=True)
    return folder / "site"


def build_ours(folder: Path, source: Path) -> Path:
    return build(folder, {"plugins": [{"agent-memory": {"sources": [str(source)]}}]})


def build_material(folder: Path, source: Path) -> Path:
    """With its navigation off, so that only search adds to the size of a page."""
    for file in source.rglob("*.md"):
        target = folder / "docs" / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    return build(folder, {"plugins": ["search"], "nav": ["index.md"]})


def memories(site: Path) -> list[dict[str, str]]:
    return json.loads((site / "memory/catalog.json").read_bytes())["memories"]


@contextlib.contextmanager
def hosted(site: Path) -> Iterator[tuple[str, list[int]]]:
    """Plain hosting without compression. Yields its URL and the size of each file it sends."""
    sizes: list[int] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, outputfile):
            sizes.append(os.fstat(source.fileno()).st_size)
            with contextlib.suppress(ConnectionError):
                super().copyfile(source, outputfile)

        def log_message(self, *args):
            pass

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), functools.partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", sizes
        finally:
            server.shutdown()


def first_hit(browser: Browser, site: Path, query: str, ours: bool) -> tuple[float, int]:
    """Seconds and bytes from asking for the home page to a hit with a highlighted match."""
    with hosted(site) as (url, sizes), browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        start = time.perf_counter()
        page.goto(url)
        page.click(".am-search-button" if ours else ".md-search__input")
        page.keyboard.insert_text(query)
        page.keyboard.press("End")  # Material reads its box when a key is released.
        # This looks at every frame, where wait_for_selector looks only twice a second.
        hit = ".am-result mark" if ours else ".md-search-result__link mark"
        page.wait_for_function("hit => document.querySelector(hit)", arg=hit)
        return time.perf_counter() - start, sum(sizes)


def cold(browser: Browser, scratch: Path, args: argparse.Namespace) -> None:
    sites = {"agent-memory": build_ours(scratch / "ours", args.folder)}
    if not args.ours_only:
        sites["Material"] = build_material(scratch / "material", args.folder)
    published = memories(sites["agent-memory"])
    title = published[len(published) // 2]["title"]
    for query in args.query or [max(title.split(), key=len), title]:
        medians = []
        for name, site in sites.items():
            runs = [first_hit(browser, site, query, name != "Material") for _ in range(args.runs)]
            seconds, size = map(statistics.median, zip(*runs, strict=True))
            medians.append(seconds)
            print(f"{name:<13}{seconds:7.2f} s{size / 1e6:8.2f} MB  {query}", flush=True)
        if not args.ours_only:
            print(f"{medians[1] / medians[0]:.1f} times sooner")


def quality(site: Path, args: argparse.Namespace) -> None:
    index = BuiltSite(str(site)).index()
    names = [f"{row.project}/{index.page(at).file}" for at, row in enumerate(index.rows)]
    if args.queries:
        lines = args.queries.read_text("utf-8").splitlines()
        queries = [line.split("\t") for line in lines if line.strip()]
    else:
        pages = [(index.page(row), name) for row, name in enumerate(names)]
        own = [one for one, row in zip(pages, index.rows, strict=True) if row.type not in OTHERS]
        queries = [["title", page.title, name] for page, name in own]
        queries += [["file name", page.file, name] for page, name in own]
    places = defaultdict(list)
    for kind, query, *wanted in queries:
        if not any(is_one_of(name, wanted) for name in names):
            sys.exit(f"The site has no {' or '.join(wanted)}")
        found = [names[row] for row in rank(index, query, lambda _: True).rows]
        place = next((at for at, name in enumerate(found, 1) if is_one_of(name, wanted)), math.inf)
        places[kind].append(place)
        if args.misses and place > 1:
            print(f"{place:>4}  {query}")
    print(f"{'':<12}{'queries':>8}{'first':>14}{'in first five':>16}")
    for kind, found in places.items():
        first, five = (sum(place <= most for place in found) for most in (1, 5))
        shares = f"{first:>7} ({first / len(found):4.0%}){five:>9} ({five / len(found):4.0%})"
        print(f"{kind:<12}{len(found):>8}{shares}")


def is_one_of(name: str, wanted: list[str]) -> bool:
    return any(f"/{name}".endswith(f"/{one}") for one in wanted)


def indexing(site: Path) -> None:
    """From each page's plain text to the index's files, with the imports that this needs."""
    index = BuiltSite(str(site)).index()
    pages = [index.page(row) for row in range(len(index.rows))]
    gc.disable()  # as in a build
    start = time.process_time()
    from mkdocs_agent_memory.search.index import index_files

    rows = zip(pages, index.rows, strict=True)
    files = index_files(
        [Record(page, row, words(page.text), "") for page, row in rows], published=True
    )
    seconds, size = time.process_time() - start, sum(map(len, files.values()))
    print(f"{len(pages):,} pages: {seconds:.2f} s of CPU, {len(files)} files, {size / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["cold", "quality", "indexing"])
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("queries", type=Path, nargs="?")
    parser.add_argument("--misses", action="store_true", help="list the queries that are not first")
    parser.add_argument("--query", action="append", help="default: a title, and a word of it")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--ours-only", action="store_true", help="leave Material out")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.measure == "cold":
            chromium = shutil.which("chromium") or shutil.which("google-chrome")
            with sync_playwright() as playwright:
                cold(playwright.chromium.launch(executable_path=chromium), Path(scratch), args)
            return
        is_built = (args.folder / "sitemap.xml").exists()
        site = args.folder if is_built else build_ours(Path(scratch), args.folder)
        quality(site, args) if args.measure == "quality" else indexing(site)


if __name__ == "__main__":
    main()
