import json

import pytest
from click.testing import CliRunner
from support.site import configure, write, write_memory

from mkdocs_agent_memory.cli import main


class Audited:
    """A site with an empty audit file, whose commands run in this process."""

    def __init__(self, folder):
        self.folder, self.file = folder, folder / "audit.txt"
        configure(folder, audit="audit.txt")
        write(folder, {"audit.txt": ""})

    def write(self, files, slug="-home-dev-shop"):
        return write_memory(self.folder, files, slug)

    def run(self, *arguments, status=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert status in (None, done.exit_code), done.output
        return done

    def pending(self, *arguments, projects=False):
        done = self.run("audit", "--format", "json", *arguments, status=None)
        items = json.loads(done.stdout)["pending"]
        assert done.exit_code == bool(items)
        return [item for item in items if (item["kind"] == "project") == projects]

    def approve(self, *items):
        self.pending(*(word for item in items for word in ("--approve", item["id"])))

    def approve_projects(self):
        self.approve(*self.pending(projects=True))

    def published(self):
        """Every published memory, as one text."""
        return self.run("export", "--format", "notes").stdout

    def texts(self):
        return "\n".join(one["text"] for one in json.loads(self.published())["notes"])


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Audited(tmp_path)
