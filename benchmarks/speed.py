"""Time our builds and `serve` beside a tuned peer, and compare the ratios with their targets.

Every tool gets the same files and publishes all of them, search index included. The input is a copy
of FOLDER, which is a projects root or one memory folder. Without one, it is generated.
"""

import argparse
import compileall
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urljoin

import psutil
import yaml

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.search.layout import FOLDER, MANIFEST
from mkdocs_agent_memory.search.ranking import search
from mkdocs_agent_memory.search.reader import Index

SHAPES = {
    "1,000": (10, 100),
    "10,000": (100, 100),
    "1 × 1,000": (1, 1000),
    "1 × 10,000": (1, 10_000),
}
COMPARED = ("1,000", "10,000")
OURS, WITH_TAGS = "agent-memory", "agent-memory + tags"
TUNED, ZENSICAL = "Material + obsidian-bridge", "Zensical"
BEST_CASE = "agent-memory at best"
SERVE_TARGETS = {"first page": 0.5, "its page": 0.067, "in search": 0.2}
"""As shares of the peer's build."""
TOOLS = Path(sys.executable).parent


def set_up(folder, tool):
    """Each set-up is a folder beside the corpus. Returns the command that builds it."""
    site = Path(tempfile.mkdtemp(dir=folder))
    config = {"site_name": "Memory", "theme": {"name": "material"}}
    if tool in (OURS, WITH_TAGS):
        (site / "docs").mkdir()
        config["plugins"] = [{OURS: {"sources": ["../corpus"], "withhold_types": []}}]
        config["plugins"] += ["tags"] * (tool == WITH_TAGS)
    else:
        subprocess.run(["cp", "-R", folder / "corpus", site / "docs"], check=True)
        (site / "docs/index.md").write_text("# Memory\n")
        config["nav"] = ["index.md"]  # the peers' navigation is off, which is their fastest
        if tool == TUNED:
            config |= {"plugins": ["search", "obsidian-bridge"], "not_in_nav": "*"}
    (site / "mkdocs.yml").write_text(yaml.safe_dump(config))
    return site, [TOOLS / ("zensical" if tool == ZENSICAL else "mkdocs"), "build"]


def cold_build(folder, tool, watch=None):
    """Seconds, in a new folder, so with no cache and no old site to delete."""
    site, command = set_up(folder, tool)
    os.sync()
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=site, stdout=log, stderr=log)
        while watch and process.poll() is None:
            watch(process)
        status = process.wait()
        seconds = time.perf_counter() - start
        log.seek(0)
        assert status == 0, log.read().decode()[-2000:]
    pages, files = (
        len(list(folder.glob(f))) for f in (f"{site.name}/site/**/*.html", "corpus/**/*.md")
    )
    assert pages >= 0.95 * files, f"{tool} made {pages} pages of {files} files"
    return seconds


def best_case(folder):
    """Seconds that our build would take if two cores shared all of it but the imports, at no cost.

    Each core makes a whole build at the same time, so it forks nothing and repeats nothing.
    """

    def on_core(core):
        return cold_build(folder, OURS, lambda build: (build.cpu_affinity([core]), build.wait()))

    start = time.perf_counter()
    modules = "mkdocs.__main__, mkdocs.commands.build, mkdocs_agent_memory.plugin.plugin"
    subprocess.run([sys.executable, "-c", f"import os, {modules}; os._exit(0)"], check=True)
    imports = time.perf_counter() - start
    with ThreadPoolExecutor() as pool:
        whole = median(pool.map(on_core, psutil.Process().cpu_affinity()[:2]))
    return imports + (whole - imports) / 2


def family(process):
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def own_memory(process):
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.uss)


def peak_memory(folder):
    """The most that all processes held at once, in bytes. What forks share counts once."""
    sums = []

    def sample(process):
        with suppress(psutil.NoSuchProcess):
            sums.append(sum(map(own_memory, family(process))))
        time.sleep(0.03)

    cold_build(folder, OURS, sample)
    return max(sums)


@contextmanager
def serving(folder):
    site, _ = set_up(folder, OURS)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def wait_for(is_there):
        deadline = time.monotonic() + 600
        while time.monotonic() < deadline and process.poll() is None:
            with suppress(OSError, UserError):
                if is_there(get):
                    return
            time.sleep(0.02)
        raise TimeoutError

    def get(url):
        with opener.open(f"http://{address}/{url}") as response:
            return response.read()

    start = time.perf_counter()
    process = psutil.Popen(
        [TOOLS / "mkdocs", "serve", "--quiet", "--dev-addr", address],
        cwd=site,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        wait_for(lambda get: get("memory/"))
        first_page = time.perf_counter() - start
        yield process, wait_for, json.loads(get("memory/catalog.json"))["memories"], first_page
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def settle(process):
    """Until the checks and the snapshot are done."""
    while process.cpu_percent(1) > 10 or process.children():
        pass


def finds(word, get):
    """Whether a query, which fetches what a browser would, has a hit with that very word."""
    index = Index(lambda name: get(f"memory/{FOLDER}/{name}"))
    hits = search(index, word, set(index.projects), None, 10).hits
    return any(word in hit.page.text for hit in hits)


def serve(folder, runs, with_idle):
    """Seconds to the first page, and from saving to a page and to search; then the idle load.

    Each time comes with that of a build by the peer just before it, as the machine's speed drifts.
    """
    times = defaultdict(list)
    for _ in range(runs):
        peer = cold_build(folder, TUNED)
        with serving(folder) as (*_, first_page):
            times["start to the first page"].append((first_page, peer))
    with serving(folder) as (process, wait_for, memories, _):
        names = Counter(path.name for path in (folder / "corpus").rglob("*.md"))
        memory = next(one for one in memories if names[one["file"]] == 1)
        edited = next((folder / "corpus").rglob(memory["file"]))
        for run in range(runs):
            added, peer = edited.with_name(f"added-{run}.md"), cold_build(folder, TUNED)
            for kind, file in (("an edit", edited), ("a new memory", added)):
                url = urljoin(memory["url"], f"../{added.stem}/" * (file == added))
                words = f"zq{'added' * (file == added)}{'x' * run}"
                wait_for(lambda get: get(f"memory/{FOLDER}/{MANIFEST}"))
                settle(process)
                start = time.perf_counter()
                with file.open("a") as stream:
                    stream.write(f"\n{words}, beside [[{edited.stem}]].\n")
                wait_for(lambda get, url=url, words=words: words.encode() in get(url))
                times[f"{kind} on its page"].append((time.perf_counter() - start, peer))
                wait_for(partial(finds, words))
                times[f"{kind} in search"].append((time.perf_counter() - start, peer))
        idle = idle_load(folder, process) if with_idle else None
    return times, idle


def idle_load(folder, process):
    """Percent of a core, beside 2 GB of (sparse) transcripts, one of which keeps growing."""
    projects = sorted((folder / "corpus").iterdir())
    for number in range(2000):
        with (projects[number % len(projects)] / f"{number}.jsonl").open("wb") as transcript:
            transcript.truncate(1024 * 1024)
    settle(process)
    process.cpu_percent()
    for _ in range(200):
        with (projects[0] / "0.jsonl").open("a") as transcript:
            transcript.write("{}\n")
        time.sleep(0.1)
    return process.cpu_percent()


def report(what, value, unit, *, at_least=0.0, at_most=float("inf")):
    target = f"at least {at_least}" if at_least else f"at most {at_most}"
    verdict = "met" if at_least <= value <= at_most else "MISSED"
    print(f"{what}: {value:.3g}{unit} ({target}: {verdict})", flush=True)


def cold_builds(folder, shape, tools, runs):
    """The median seconds of each tool."""
    times = {tool: [] for tool in tools}
    for _ in range(runs):  # in turn, so that a slow minute hits every tool
        for tool in tools:
            times[tool].append(best_case(folder) if tool == BEST_CASE else cold_build(folder, tool))
    for tool, seconds in times.items():
        each = ", ".join(f"{one:.1f}" for one in seconds)
        print(f"Cold build, {shape}, {tool}: {median(seconds):.2f} s ({each})", flush=True)
    return {tool: median(seconds) for tool, seconds in times.items()}


def report_serve(folder, shape, runs, *, with_idle=False):
    times, idle = serve(folder, runs, with_idle)
    for kind, pairs in times.items():
        seconds, share = median(own for own, _ in pairs), median(own / peer for own, peer in pairs)
        what = f"Serve, {shape}, {kind}: {seconds:.2f} s. Share of the peer's build"
        report(what, share, "", at_most=next(v for k, v in SERVE_TARGETS.items() if k in kind))
    if idle is not None:
        report(f"Idle serve, {shape}", idle, "% of a core", at_most=5)


def report_help():
    times = defaultdict(list)
    for _ in range(11):
        for tool in (OURS, "mkdocs"):
            start = time.perf_counter()
            subprocess.run([TOOLS / tool, "--help"], check=True, stdout=subprocess.DEVNULL)
            times[tool].append(time.perf_counter() - start)
    ours, theirs = map(median, times.values())
    report(f"--help: {ours:.2f} s. Against MkDocs's", ours / theirs, "×", at_most=1.5)


def measure_folder(work, options):
    is_one_folder = any(options.folder.glob("*.md")) and not any(options.folder.glob("*/memory"))
    copy = work / "corpus" / ("-home-dev-project/memory" if is_one_folder else "")
    shutil.copytree(options.folder, copy, copy_function=shutil.copyfile)
    shape = f"{len(list(copy.rglob('*.md'))):,} files"
    builds = cold_builds(work, shape, (OURS, WITH_TAGS, TUNED, *options.more), options.runs)
    for tool in (OURS, WITH_TAGS):
        report(f"{tool} against {TUNED}", builds[TUNED] / builds[tool], "×", at_least=1.5)
    report_serve(work, shape, options.runs)


def measure_generated(work, options):
    folders, builds = {}, {}
    for number, (shape, (projects, memories)) in enumerate(SHAPES.items()):
        folder = folders[shape] = work / str(number)
        sizes = ["--projects", str(projects), "--memories", str(memories)]
        subprocess.run([sys.executable, options.generator, folder / "corpus", *sizes], check=True)
        tools = (OURS, TUNED, *options.more) if shape in COMPARED else (OURS,)
        builds[shape] = cold_builds(folder, shape, tools, options.runs)
    for shape, target in zip(COMPARED, (1.5, 2), strict=True):
        ratio = builds[shape][TUNED] / builds[shape][OURS]
        report(f"Speed against {TUNED}, {shape}", ratio, "×", at_least=target)
    for small, large in (COMPARED, ("1 × 1,000", "1 × 10,000")):
        ratio = builds[large][OURS] / builds[small][OURS]
        report(f"{large} against {small}", ratio, "×", at_most=11)
        report(f"Peak memory, {large}", peak_memory(folders[large]) / 1e9, " GB", at_most=0.92)
    shape = COMPARED[0]
    report_serve(folders[shape], shape, options.runs, with_idle=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    for flag, tool in (("--zensical", ZENSICAL), ("--best-case", BEST_CASE)):
        parser.add_argument(
            flag, dest="more", action="append_const", const=tool, default=[], help="time it too"
        )
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--generator",
        default=Path(__file__).with_name("corpus.py"),
        help="a script that takes OUT --projects N --memories N",
    )
    options = parser.parse_args()
    # As pip did for the peers. A checkout has no bytecode where PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)
    with tempfile.TemporaryDirectory() as work:
        for name in list(os.environ):
            if name.startswith("XDG_") or name in ("CLAUDE_CONFIG_DIR", "APR_CONFIG", "CODEX_HOME"):
                del os.environ[name]
        os.environ |= {"HOME": f"{work}/home", "NO_MKDOCS_2_WARNING": "1"}
        report_help()
        (measure_folder if options.folder else measure_generated)(Path(work), options)


if __name__ == "__main__":
    main()
