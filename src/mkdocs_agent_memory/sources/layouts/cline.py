"""Cline: `<repo>/memory-bank/`, plain Markdown."""

from mkdocs_agent_memory.core.settings import Source
from mkdocs_agent_memory.sources.layouts import Found, repository


def detect(source: Source) -> Found | None:
    return repository.detect_inside(source, "cline")
