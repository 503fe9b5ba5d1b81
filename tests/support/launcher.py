"""Run a command in a fork of a process that has already imported it.

That keeps the isolation of a new process, and spares the second that its imports take.
"""

import multiprocessing
import os
import runpy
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
    line = [sys.executable, "-m", module, *map(str, arguments)]
    if module not in ("mkdocs", "mkdocs_agent_memory.cli") or _start_variables() != _AT_START:
        options = {"encoding": "utf-8", "errors": "replace", "timeout": _SECONDS}
        return subprocess.run(line, cwd=cwd, capture_output=True, **options)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _forks.Process(target=_main, args=(line[2:], cwd, dict(os.environ), outputs))
        process.start()
        try:
            process.join(_SECONDS)
        finally:
            process.kill()
        printed = (path.read_text("utf-8", "replace") for path in outputs)
        return subprocess.CompletedProcess(line, process.exitcode, *printed)


def _main(argv, cwd, variables, outputs):
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    tempfile.tempdir = None
    sys.argv = argv
    runpy.run_module(argv[0], run_name="__main__", alter_sys=True)
