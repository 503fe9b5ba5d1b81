"""Time our builds and `serve` beside two peers, and compare the ratios with their targets.

Every tool gets the same files and publishes all of them, search index included.
"""

import argparse
import compileall
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
import yaml

SHAPES = {
    "1,000": (10, 100),
    "10,000": (100, 100),
    "1 × 1,000": (1, 1000),
    "1 × 10,000": (1, 10_000),
}
COMPARED = ("1,000", "10,000")
OURS, TUNED, ZENSICAL = "agent-memory", "Material + obsidian-bridge", "Zensical"
TOOLS = Path(sys.executable).parent


def set_up(folder, tool):
    """Each set-up is a folder beside the corpus. Returns the command that builds it."""
    site = Path(tempfile.mkdtemp(dir=folder))
    config = {"site_name": "Memory", "theme": {"name": "material"}}
    if tool == OURS:
        (site / "docs").mkdir()
        config["plugins"] = [{OURS: {"sources": ["../corpus"], "withhold_types": []}}]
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
    assert pages >= files, f"{tool} made {pages} pages of {files} files"
    return seconds


def family(process):
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def peak_memory(folder):
    """The largest sum of resident memory over all processes, in bytes."""
    sums = []

    def sample(process):
        with suppress(psutil.NoSuchProcess):
            sums.append(sum(one.memory_info().rss for one in family(process)))
        time.sleep(0.03)

    cold_build(folder, OURS, sample)
    return max(sums)


@contextmanager
def serving(folder):
    site, _ = set_up(folder, OURS)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def wait_for(url, words):
        deadline = time.monotonic() + 600
        while time.monotonic() < deadline and process.poll() is None:
            with suppress(OSError), opener.open(f"http://{address}/{url}") as response:
                if words in response.read().decode():
                    return response.geturl()
            time.sleep(0.02)
        raise TimeoutError(url)

    process = psutil.Popen(
        [TOOLS / "mkdocs", "serve", "--quiet", "--dev-addr", address],
        cwd=site,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        wait_for("memory/", "Agent memory")
        yield process, wait_for
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def settle(process):
    """Until search has caught up."""
    while process.cpu_percent(1) > 10 or process.children():
        pass


def serve(folder, runs, with_idle):
    """Median seconds from saving to being served, for an edit and a new memory; and idle load."""
    memory = min((folder / "corpus").iterdir()) / "memory"
    edited = max(memory.glob("[a-z]*.md"))
    project = memory.parent.name.removeprefix("-home-dev-")
    times = {"edit": [], "new memory": []}
    with serving(folder) as (process, wait_for):
        for run in range(runs):
            for kind, file in (("edit", edited), ("new memory", memory / f"added-{run}.md")):
                settle(process)
                start = time.perf_counter()
                with file.open("a") as stream:
                    stream.write(f"\nSaved in run {run}, beside [[{edited.stem}]].\n")
                if file != edited:
                    with (memory / "MEMORY.md").open("a") as stream:
                        stream.write(f"- [Added in run {run}]({file.name})\n")
                wait_for(f"memory/projects/{project}/{file.stem}/", f"Saved in run {run}")
                times[kind].append(time.perf_counter() - start)
        idle = idle_load(folder, process) if with_idle else None
    return {kind: median(seconds) for kind, seconds in times.items()}, idle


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
    print(f"{what}: {value:.2f}{unit} ({target}: {verdict})", flush=True)


def measure(work, options):
    folders, builds = {}, {}
    for number, (shape, (projects, memories)) in enumerate(SHAPES.items()):
        folder = folders[shape] = work / str(number)
        sizes = ["--projects", str(projects), "--memories", str(memories)]
        subprocess.run([sys.executable, options.generator, folder / "corpus", *sizes], check=True)
        times = {tool: [] for tool in ((OURS, TUNED, ZENSICAL) if shape in COMPARED else (OURS,))}
        for _ in range(options.runs):  # in turn, so that a slow minute hits every tool
            for tool in times:
                times[tool].append(cold_build(folder, tool))
        for tool, seconds in times.items():
            builds[shape, tool] = median(seconds)
            each = ", ".join(f"{one:.1f}" for one in seconds)
            print(f"Cold build, {shape}, {tool}: {median(seconds):.2f} s ({each})", flush=True)
    for shape, target in zip(COMPARED, (1.3, 2.5), strict=True):
        ratio = builds[shape, TUNED] / builds[shape, OURS]
        report(f"Speed against {TUNED}, {shape}", ratio, "×", at_least=target)
    for small, large in (COMPARED, ("1 × 1,000", "1 × 10,000")):
        report(
            f"{large} against {small}", builds[large, OURS] / builds[small, OURS], "×", at_most=11
        )
        report(f"Peak memory, {large}", peak_memory(folders[large]) / 1e9, " GB", at_most=1.5)
    for shape in COMPARED:
        times, idle = serve(folders[shape], options.runs, with_idle=shape == COMPARED[0])
        for kind, seconds in times.items():
            what = f"Serve, {shape}, {kind}: {seconds:.2f} s. Share of the peer's build"
            report(what, seconds / builds[shape, TUNED], "", at_most=0.2)
        if idle is not None:
            report(f"Idle serve, {shape}", idle, "% of a core", at_most=5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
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
        measure(Path(work), options)


if __name__ == "__main__":
    main()
