"""In a process of its own, since a test run has threads, beside which nothing is forked."""

import os
import re
import subprocess
import sys
import textwrap

import pytest
from stress.served import contents, differences
from support.site import build, configure, note, write, write_memory
from support.terminal import terminal

from mkdocs_agent_memory.core import workers

pytestmark = pytest.mark.skipif(workers._cores() < 2, reason="one core gets no workers")


def printed(script):
    start = "import os, threading, time\n"
    start += "from mkdocs_agent_memory.core.workers import Task, run_all\n"
    start += "def started(work):\n    task = Task(work)\n    task.start()\n    return task\n"
    line = [sys.executable, "-c", start + textwrap.dedent(script)]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout.split()


def test_results_come_in_order_from_several_processes():
    assert printed("""
        results = run_all(lambda n: (n, time.sleep(0.002) or os.getpid()), [*zip(range(501))])
        print([n for n, _ in results] == list(range(501)), len({pid for _, pid in results}) > 1)
    """) == ["True", "True"]


def test_a_core_that_a_task_has_gets_no_second_worker():
    assert printed("""
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        task = started(lambda: time.sleep(600))
        print(set(run_all(lambda: time.sleep(0.001) or os.getpid(), [()] * 300)) == {os.getpid()})
    """) == ["True"]


def test_a_known_object_comes_back_as_itself():
    assert printed("""
        large, other = ["large"], ["other"]
        work = lambda: (large, other, time.sleep(0.002) or os.getpid())
        results = run_all(work, [()] * 500, known=[large])
        same, copy, pid = next(one for one in results if one[2] != os.getpid())
        print(same is large, copy == other and copy is not other, pid != os.getpid())
    """) == ["True", "True", "True"]


def test_the_work_of_a_failed_worker_is_done_here():
    assert printed("""
        here = os.getpid()
        print(started(lambda: os.getpid() == here or os.kill(os.getpid(), 9)).result())
        try:
            started(lambda: 1 / 0).result()
        except ZeroDivisionError:
            print("raised")
        work = lambda: time.sleep(0.001) or os.getpid() == here or os.kill(os.getpid(), 9)
        print(run_all(work, [()] * 300) == [True] * 300)
    """) == ["True", "raised", "True"]


def test_a_ctrl_c_during_the_fork_is_not_lost():
    assert printed("""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))
        try:
            started(os.getpid).result()
        except KeyboardInterrupt:
            print("stopped")
    """) == ["stopped"]


def test_nothing_is_forked_beside_a_thread():
    assert printed("""
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        print(started(os.getpid).result() == os.getpid())
    """) == ["True"]


def test_nothing_is_forked_on_macos():
    assert printed("""
        import sys
        sys.platform = "darwin"
        print(started(os.getpid).result() == os.getpid())
    """) == ["True"]


def test_a_build_on_a_terminal_forks_beside_no_thread(tmp_path):
    write_memory(tmp_path, {f"n{n}.md": note(f"Word{n}.") for n in range(250)})
    hook = """
        import os, threading
        os.register_at_fork(before=lambda: os.write(2, b"threads=%d;" % threading.active_count()))
    """
    configure(write(tmp_path, {"hook.py": textwrap.dedent(hook)}), {"hooks": ["hook.py"]})
    with terminal("build", cwd=tmp_path) as tty:
        assert set(re.findall(r"threads=(\d+);", tty.read())) == {"1"}


def test_a_task_that_nobody_waits_for_ends():
    assert printed("""
        started(lambda: time.sleep(600))
        try:
            os.wait()
        except ChildProcessError:
            print("gone")
    """) == ["gone"]


def test_one_core_builds_the_same_site(tmp_path):
    files = {f"n{n}.md": note(f"## Part {n % 7}\n\nSee [[n{n + 2}]], word{n}.") for n in range(250)}
    write_memory(tmp_path, files)
    on_all = contents(build(tmp_path).path)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert differences(contents(build(tmp_path).path), on_all) == []
    finally:
        os.sched_setaffinity(0, cores)
