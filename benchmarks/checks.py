"""Measure the CPU time of the checks, and of the pages and notices that show their findings.

    python benchmarks/checks.py SMALL LARGE

Each folder is a source of memory, such as one of 1,000 memories and one of 10,000. It is only read.
"""

import argparse
import gc
import time
from collections.abc import Callable
from pathlib import Path

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.checks import run_checks
from mkdocs_agent_memory.checks.rule import Subject
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.site.pages import health
from mkdocs_agent_memory.site.panels import findings, load_limit
from mkdocs_agent_memory.site.site import Site

RUNS = 5


def best(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(folder: Path) -> float:
    settings = Settings(sources=(Source(folder.absolute()),))
    build = pipeline.run(settings, published=False)
    view, kept = build.view, Cache()

    def check(cache: Cache = NO_CACHE) -> None:
        values = (build.judgement, view, build.contexts, build.report, settings)
        run_checks(Subject(*values, build.similar, build.reviewing, cache))

    def check_again() -> None:
        kept.start_build()
        check(kept)

    def show() -> None:
        site = Site(build)
        for output in (*health.first_pages(site), *health.late_outputs(site)):
            output.make()
        for project in view.projects.values():
            findings.project_notice(site, project)
            for index in project.indexes:
                load_limit.meter(site, index)
            for memory in project.memories:
                findings.memory_notice(site, memory)

    cold, pages, again = best(check), best(show), best(check_again)
    print(
        f"{sum(1 for _ in view.memories()):,} memories, {len(build.health.findings):,} findings:"
        f" checks {cold * 1000:.0f} ms, on a rebuild {again * 1000:.0f} ms,"
        f" pages and notices {pages * 1000:.0f} ms"
    )
    return cold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    arguments = parser.parse_args()
    small, large = measure(arguments.small), measure(arguments.large)
    print(f"The checks take {large / small:.1f} times as long on the large folder.")


if __name__ == "__main__":
    main()
