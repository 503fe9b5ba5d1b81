"""What an agent loads."""

from mkdocs_agent_memory.context.contexts import Contexts
from mkdocs_agent_memory.context.reading import read_contexts

__all__ = ["Contexts", "read_contexts"]
