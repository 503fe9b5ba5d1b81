"""The read-only Python API. It gives memory as it is on disk: nothing is withheld or masked."""

from mkdocs_agent_memory.api.places import auto_memory_root, project_memory_dir, project_slug
from mkdocs_agent_memory.api.root import MemoryRoot
from mkdocs_agent_memory.context.loading import load_auto_memory, load_instructions, load_rules

__all__ = [
    "MemoryRoot",
    "auto_memory_root",
    "load_auto_memory",
    "load_instructions",
    "load_rules",
    "project_memory_dir",
    "project_slug",
]
