"""Parse Markdown to safe HTML, with a hole and an exact source position for each local link."""

from mkdocs_agent_memory.markdown.headings import find_heading, heading_id
from mkdocs_agent_memory.markdown.parser import parse, parse_again, parse_inline

__all__ = ["find_heading", "heading_id", "parse", "parse_again", "parse_inline"]
