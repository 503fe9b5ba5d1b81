import errno
import itertools
import os
import signal
import subprocess
import sys

import pytest
from support.site import holding, note, write

OLD = {"a.md": "Old a", "gone.md": "Gone", "same.md": "Same"}
NEW = {"a.md": "New a", "gone.md": note(private="true"), "d/new.md": "Quokka", "more.md": "More"}


def killed_at(step, laptop):
    """Whether a run had that many changes to make. It is killed just before the last of them."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
    steps = itertools.count()

    def audit(event, _):
        if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(audit)
        laptop.run()
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_point(ann, team, read):
    whole = {*OLD.values(), *NEW.values()}
    for step in itertools.count():
        memory = ann.project("shop", OLD | {"d/new.md": note(private="true")})
        (memory / "more.md").unlink(missing_ok=True)
        ann.collect()
        # Also what the last, killed run had added is gone again.
        assert ann.files() == {f"shop/{file}" for file in OLD}
        assert holding(team, "quokka") == []
        write(memory, NEW)
        was_killed = killed_at(step, ann)
        assert {(ann.folder / file).read_text() for file in ann.files()} <= whole
        view, report = read(team)
        assert view.files and not report.notices
        if not was_killed:
            break
    assert step > 8
    assert ann.files() == {"shop/a.md", "shop/same.md", "shop/d/new.md", "shop/more.md"}


def test_a_team_folder_on_another_disk(ann, team, monkeypatch):
    replace = os.replace

    def on_one_disk(source, target):
        if str(source).startswith(str(team)) != str(target).startswith(str(team)):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        replace(source, target)

    monkeypatch.setattr(os, "replace", on_one_disk)
    ann.project("shop", {"a.md": "A"})
    ann.collect()
    write(ann.folder, {".collect-unfinished": "left by a kill"})
    ann.collect()
    assert ann.files() == {"shop/a.md"}


def test_runs_at_once_take_turns(ann, team, read):
    sources = [
        write(ann.home / f"p{n}/memory", {f"{m}.md": "Text" for m in range(40)}) for n in range(3)
    ]
    line = [sys.executable, "-m", "mkdocs_agent_memory.cli", "collect", team, "--author", "Ann"]
    runs = [
        subprocess.Popen([*line, source], cwd=ann.home, stdout=subprocess.DEVNULL)
        for source in sources
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert len(list(team.glob("ann/*"))) == 1
    assert len(read(team)[0].files) == 120
