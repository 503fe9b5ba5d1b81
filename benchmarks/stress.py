"""Run real builds and commands on the worst input, under caps. Exits 1 if one is passed."""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from stress.churn import churn
from stress.limits import LIMITS, memory
from stress_cases import CASES, DIFFS, Files, ordinary
from support.site import commit, configure, write

COMMANDS = {
    "build": ["build"],
    "export": ["export", "--format", "markdown", "--out", "export"],
    "check": ["check", "--fail-on", "never"],
    "changes": ["changes", "--diff", "--since", "2000-01-01"],
}


class Cost(NamedTuple):
    seconds: float
    """Of CPU, the workers' included."""
    megabytes: int
    """The peak of the largest process."""
    failure: str


def measure(versions: list[Files], command: str, caps: argparse.Namespace) -> Cost:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (caps.seconds, caps.seconds + 1))
        # Only a backstop: this counts what is reserved, and the cap is on what is used.
        resource.setrlimit(resource.RLIMIT_DATA, (2 * caps.megabytes * 2**20,) * 2)

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        for files in versions:
            repository = write(Path(folder, "shop"), files)
            if len(versions) > 1:
                commit(repository)
        configure(folder, sources=["shop"], history={"publish_diffs": True})
        line = [sys.executable, "-m", "mkdocs_agent_memory.cli", *COMMANDS[command]]
        process = subprocess.Popen(line, cwd=folder, stdout=log, stderr=log, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        said = log.read()[-200:].decode(errors="replace").strip().rpartition("\n")[2]
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
    if (
        process.returncode == -signal.SIGXCPU
        or seconds > caps.seconds
        or megabytes > caps.megabytes
    ):
        return Cost(seconds, megabytes, "PAST A CAP")
    return Cost(seconds, megabytes, f"FAILED: {said}" if status else "")


def cases(size: int) -> Iterator[tuple[str, partial[list[Files]]]]:
    for name, files in CASES.items():
        yield name, partial(lambda files: [files(size)], files)
    for name, text in DIFFS.items():
        yield name, partial(lambda text: [memory(text(n)) for n in range(3)], text)
    for name, limit in LIMITS.items():
        for n in (limit.size, limit.size + 1):
            yield f"limit: {name} {n:,}", partial(lambda files, n: [files(n)], limit.files, n)


def main(home: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of the names of the cases to run")
    parser.add_argument("--size", type=int, default=1_000_000, help="characters of a case")
    parser.add_argument("--seconds", type=int, default=60, help="cap on a command's CPU time")
    parser.add_argument("--megabytes", type=int, default=1500, help="cap on a process's memory")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="default: all")
    options = parser.parse_args()

    def is_wanted(name: str) -> bool:
        return not options.only or any(part in name for part in options.only)

    failed = False
    usual: dict[tuple[int, str], float] = {}
    print(f"{'case':34} {'command':8} {'KB':>6} {'CPU s':>6} {'usual':>6} {'MB':>5}")
    for name, make in cases(options.size):
        if not is_wanted(name):
            continue
        versions = make()
        size = sum(len(text.encode()) for text in versions[-1].values())
        rounded = min(round(size, -5), 5_200_000) or 10_000
        for command in options.command or COMMANDS:
            if command == "changes" and len(versions) == 1:
                continue
            if (rounded, command) not in usual:
                plain = [memory(ordinary(rounded))]
                usual[rounded, command] = measure(plain, command, options).seconds
            cost = measure(versions, command, options)
            failed |= bool(cost.failure)
            print(
                f"{name:34} {command:8} {size // 1000:6} {cost.seconds:6.1f} "
                f"{usual[rounded, command]:6.1f} {cost.megabytes:5} {cost.failure}",
                flush=True,
            )
    if is_wanted("serve"):
        changes, rebuilds = churn(home / "served", seconds=60)
        print(f"serve: right after {changes:,} changes and {rebuilds} rebuilds in a minute")
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for variable in list(os.environ):
            if variable.startswith(("XDG_", "GIT_", "CLAUDE_", "APR_", "CODEX_")):
                del os.environ[variable]
        os.environ.update(HOME=scratch, NO_MKDOCS_2_WARNING="1")
        sys.exit(main(Path(scratch)))
