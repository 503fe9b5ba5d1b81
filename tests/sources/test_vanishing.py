"""An agent may delete a folder between our look at it and our listing of it."""

import errno
import itertools
import os
import shutil
from pathlib import Path

from support.site import note, write, write_memory

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.settings import Settings, Source
from mkdocs_agent_memory.team.choosing import team_folder

FILES = {
    "-home-dev-blog/memory/a.md": note(),
    "-home-dev-shop/memory/b.md": note(),
    "-home-dev-shop/memory/deep/c.md": note(),
    "-home-dev-shop/memory/logs/2026/day.md": "Worked.",
}


def test_a_folder_that_goes_at_any_listing_costs_no_other_project(tmp_path, monkeypatch):
    root, scandir = tmp_path / "projects", os.scandir
    for doomed in itertools.count():
        write(root, FILES)
        listings, gone = itertools.count(), []

        def vanishing(folder=".", doomed=doomed, listings=listings, gone=gone):
            if "-shop" in str(folder) and not gone and next(listings) == doomed:
                gone.append(Path(folder))
                shutil.rmtree(folder)
            return scandir(folder)

        with monkeypatch.context() as patch:
            patch.setattr(os, "scandir", vanishing)
            settings = Settings(sources=(Source(root),))
            assert team_folder(settings) is None  # which `serve` asks at each change
            build = pipeline.run(settings, published=True)
        assert "a.md" in [memory.file for memory in build.view.memories()], gone
        if not gone:
            break
    assert doomed >= 5


def test_a_rebuild_reads_again_what_it_could_not_read(tmp_path, monkeypatch):
    settings, cache = Settings((Source(write_memory(tmp_path, {"a.md": "Text."})),)), Cache()

    def read():
        (folder,) = pipeline.read(settings, cache).projects[0].folders
        return len(folder.notes), len(folder.skipped)

    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", fail)
        assert read() == (0, 1)
    assert read() == (1, 0)
