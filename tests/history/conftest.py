import pytest

from mkdocs_agent_memory.history import read_history
from mkdocs_agent_memory.model.settings import Settings, Source
from mkdocs_agent_memory.privacy.assembly import assemble
from mkdocs_agent_memory.privacy.screen import Screen
from mkdocs_agent_memory.sources.library import load_library


@pytest.fixture
def history(tmp_path):
    """Read the history of `tmp_path/projects`, without building a site."""

    def read(source=tmp_path / "projects", *, published=False, author=None, **options):
        settings = Settings(sources=(Source(source, author),), **options)
        screen = Screen(load_library(settings), settings.policy, published=published)
        return read_history(screen, assemble(screen), settings)

    return read
