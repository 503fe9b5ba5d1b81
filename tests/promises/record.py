"""Write `stored/` and `surface.txt` with a release. Those here are from commit 5d14240.

    PYTHONPATH=tests python -m promises.record PYTHON_OF_THE_RELEASE OUT_FOLDER

Never record over the files here: users still have what that release wrote.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import isolate
from playwright.sync_api import sync_playwright
from support.browser import FLAGS, find_chromium, hosted
from support.site import write

from promises import example


def texts(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


def review_marks(site, chromium):
    with hosted(site) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        page.goto(f"{url}changes/")
        page.get_by_role("button", name="Mark all reviewed").click()
        return page.evaluate("({...localStorage})")


def stored(python, folder, chromium):
    def run(line):
        command = [python, "-m", "mkdocs_agent_memory.cli", *line.split()]
        subprocess.run(command, cwd=folder, check=True)

    state = folder / "state/mkdocs-agent-memory"
    write(folder, example.MEMORY | example.EARLIER)
    run("snapshot projects")
    run("export projects --format markdown --out out")
    (write(folder, example.MEMORY) / example.SHOP / "gone.md").unlink()
    run("snapshot projects")
    run("collect team projects --author Ann --project shop")
    run("build projects")
    export = ["git", "-C", state / "history/snapshots.git", "fast-export", "main"]
    return {
        "team": texts(folder / "team"),
        "export": texts(folder / "out"),
        "state": {name: (state / name).read_text() for name in ("collect.json", "history/version")},
        "snapshots": subprocess.check_output(export).decode().splitlines(keepends=True),
        "marks": review_marks(folder / "site", chromium),
    }


def main(python, out):
    chromium = find_chromium()
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder = Path(name).resolve()
        isolate(patch, folder / "home")
        write(out, {"surface.txt": example.surface(python, folder / "surface")})
        patch.setenv("XDG_STATE_HOME", str(folder / "state"))
        data = stored(python, folder, chromium)
    machine = json.loads(data["state"]["collect.json"])["machine"]
    for name, value in data.items():
        text = json.dumps(value, indent=1, ensure_ascii=False)
        for placeholder, local in example.local_values(folder, machine).items():
            text = text.replace(local, placeholder)
        write(out, {f"stored/{name}.json": f"{text}\n"})


if __name__ == "__main__":
    main(*sys.argv[1:])
