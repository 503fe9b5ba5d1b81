import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.site import git, write

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.cli import main
from mkdocs_agent_memory.core.settings import Policy, Settings, Source
from mkdocs_agent_memory.sources.slugs import claude_slug


class Laptop:
    """An invented home, and `collect` run from it."""

    def __init__(self, home, author, team):
        self.home, self.author, self.team = home, author, team
        self.takes_all = True
        """Whether a run that names no project gets `--all-projects`."""
        home.mkdir(parents=True)

    def project(self, path, files, remote=None):
        """Returns the memory folder of a repository below the home."""
        repository = self.home / path
        repository.mkdir(parents=True, exist_ok=True)
        if remote:
            git(repository, "init")
            git(repository, "remote", "add", "origin", remote)
        return write(
            self.home / ".claude/projects" / claude_slug(str(repository)) / "memory", files
        )

    def run(self, *arguments, status=0, cwd=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(self.home))
            patch.chdir(cwd or self.home)
            self.takes_all &= "--project" not in arguments
            line = ["collect", self.team, "--author", self.author, *arguments]
            line += ["--all-projects"] * self.takes_all
            result = CliRunner().invoke(main, list(map(str, line)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def collect(self, *arguments, **options):
        report = json.loads(self.run("--format", "json", *arguments, **options).stdout)
        self.folder = self.team / report["folder"]
        return report

    def files(self):
        return {
            path.relative_to(self.folder).as_posix()
            for path in self.folder.rglob("*")
            if path.is_file() and path.name != "manifest.json"
        }


@pytest.fixture(scope="session")
def new_laptop():
    return Laptop


@pytest.fixture
def team(tmp_path):
    return tmp_path / "repo/team"


@pytest.fixture
def laptop(tmp_path, team):
    return lambda user, author: Laptop(tmp_path / "people" / user, author, team)


@pytest.fixture
def ann(laptop):
    return laptop("annlogin", "Ann")


@pytest.fixture
def read():
    """The published view of a source, and the report."""

    def read(source, pins=None, **policy):
        settings = Settings((Source(Path(source)),), pins=pins or {})
        build = pipeline.run(replace(settings, policy=Policy(**policy)), published=True, stages=())
        return build.view, build.report

    return read


@pytest.fixture
def snapshot():
    return lambda top: {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in top.rglob("*")
        if path.is_file()
    }
