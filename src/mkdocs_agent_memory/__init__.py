"""Turn the memory folders of coding agents into a searchable site, or read them from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mkdocs_agent_memory.api import (
        MemoryRoot,
        auto_memory_root,
        project_memory_dir,
        project_slug,
    )
    from mkdocs_agent_memory.instructions.loading import (
        load_auto_memory,
        load_instructions,
        load_rules,
    )

__all__ = [
    "MemoryRoot",
    "auto_memory_root",
    "load_auto_memory",
    "load_instructions",
    "load_rules",
    "project_memory_dir",
    "project_slug",
]


def __getattr__(name: str) -> object:
    """Import the API when it is first used, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)
