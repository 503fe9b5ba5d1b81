"""What changed, and when."""

from mkdocs_agent_memory.history.changes import Change, History
from mkdocs_agent_memory.history.reading import read_history
from mkdocs_agent_memory.history.snapshots import record, snapshot

__all__ = ["Change", "History", "read_history", "record", "snapshot"]
