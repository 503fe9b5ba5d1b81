"""Run a command in a fork of a process that has already imported it.

That keeps the isolation of a new process, and spares the second that its imports take.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_READ_AT_START = ("PYTHON", "LC_", "LANG")
"""Variables that only a new interpreter obeys."""
_SECONDS = 300

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["support.preloaded"])


def _start_variables():
    return {name: value for name, value in os.environ.items() if name.startswith(_READ_AT_START)}


# The fork server finds `support` by this, since it does not take over `sys.path`.
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")])
)
_AT_START = _start_variables()


def launch(module, arguments, cwd):
    """Do as `python -m module`, and return what it printed and its exit status."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = start(module, arguments, cwd, outputs)
        try:
            process.join(_SECONDS)
        finally:
            process.kill()
        printed = (path.read_text("utf-8", "replace") for path in outputs)
        return subprocess.CompletedProcess([module, *arguments], process.exitcode, *printed)


def start(module, arguments, cwd, outputs):
    """Start `python -m module`, with its two streams added to the files `outputs`.

    If those are a terminal, it is also the input.
    """
    can_fork = module in ("mkdocs", "mkdocs_agent_memory.cli") and _start_variables() == _AT_START
    argv = [module, *map(str, arguments)]
    for path in outputs:
        path.touch()
    process = _forks.Process(target=_main, args=(argv, cwd, dict(os.environ), outputs, can_fork))
    process.start()
    return process


def _main(argv, cwd, variables, outputs, can_fork):
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NOCTTY), number)
    if os.isatty(1):
        os.setsid()
        os.dup2(os.open(outputs[0], os.O_RDONLY | os.O_NOCTTY), 0)
        modes = enumerate("rww")
        sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode, closefd=False) for n, mode in modes)
    os.chdir(cwd)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # and `nohup` this
    if not can_fork:
        os.execve(sys.executable, [sys.executable, "-m", *argv], variables)
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    tempfile.tempdir = None
    sys.argv = argv
    runpy.run_module(argv[0], run_name="__main__", alter_sys=True)
