"""The search index. Its other half, which runs in the browser, is `assets/search*.js`."""

from mkdocs_agent_memory.search.indexer import Indexer
from mkdocs_agent_memory.search.record import Record

__all__ = ["Indexer", "Record"]
