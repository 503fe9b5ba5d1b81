"""Memories as records for a knowledge store."""

from collections.abc import Iterator

from mkdocs_agent_memory.model.view import View

KEY_PREFIX = "dev_note:auto-memory-"


def notes(view: View) -> Iterator[dict[str, object]]:
    for memory in view.memories():
        yield {
            "key": KEY_PREFIX + memory.key,
            "title": memory.title,
            "description": memory.description,
            # A store cannot index an empty text.
            "text": memory.body.text.value.strip("\n") or memory.description or memory.title,
            "tags": list(dict.fromkeys(filter(None, ("auto-memory", memory.type, *memory.tags)))),
            "type": memory.type,
            "project": memory.folder.project,
            "file": memory.file,
            "author": memory.folder.author,
            "modified": memory.modified.isoformat(),
            "date_source": memory.date_source,
            "status": memory.status,
            "superseded_by": (newer := view.successor(memory)) and newer.file,
        }
