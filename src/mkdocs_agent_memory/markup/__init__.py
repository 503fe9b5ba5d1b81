"""Markdown to safe HTML, with a hole and an exact source position for each local link."""

from mkdocs_agent_memory.markup.headings import heading_id
from mkdocs_agent_memory.markup.parser import parse, parse_inline

__all__ = ["heading_id", "parse", "parse_inline"]
