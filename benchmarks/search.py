"""Measure search in a real browser.

    python benchmarks/search.py cold FOLDER     bytes and time to the first hit, beside Material's
    python benchmarks/search.py titles FOLDER   how often a memory's title puts it first

FOLDER is a source of memory, such as a `projects` folder. It is only read.
"""

import argparse
import contextlib
import functools
import http.server
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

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


def titles(browser: Browser, scratch: Path, args: argparse.Namespace) -> None:
    site = build_ours(scratch, args.folder)
    published, first = memories(site), 0
    with hosted(site) as (url, _), browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}memory/search/")
        for memory in published:
            page.fill(".am-search input", memory["title"])
            page.wait_for_selector(".am-search [aria-busy=false]", state="attached")
            hits = page.eval_on_selector_all("a.am-result", "hits => hits.map(hit => hit.href)")
            if hits[:1] == [url + memory["url"]]:
                first += 1
            else:
                print(f"not first: {memory['title']} ({memory['url']})")
    print(f"{first} of {len(published)} titles come first ({first / len(published):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["cold", "titles"])
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--query", action="append", help="default: a title, and a word of it")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--ours-only", action="store_true", help="leave Material out")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        {"cold": cold, "titles": titles}[args.measure](browser, Path(scratch), args)


if __name__ == "__main__":
    main()
