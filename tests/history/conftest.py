import pytest

from mkdocs_agent_memory import pipeline
from mkdocs_agent_memory.core.settings import Settings, Source


@pytest.fixture
def history(tmp_path):
    """Read the history of `tmp_path/projects`, without building a site."""

    def read(source=tmp_path / "projects", *, published=False, author=None, **options):
        settings = Settings(sources=(Source(source, author),), **options)
        return pipeline.run(settings, published=published, stages=["history"]).history

    return read
