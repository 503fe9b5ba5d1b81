"""All that rendering a file needs to know of the other files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_agent_memory.model.view import Entry, Folder
from mkdocs_agent_memory.privacy.attachments import Attachment, Attachments
from mkdocs_agent_memory.privacy.cleaning import Cleaner
from mkdocs_agent_memory.privacy.traces import Traces


@dataclass(frozen=True, slots=True, eq=False)
class Redactor:
    """For the files of one folder. Under `serve` it stays the same object until a field changes."""

    folder: Folder
    cleaner: Cleaner
    traces: Traces
    """What links lead to, and which of it is withheld."""
    attachments: Mapping[tuple[Path, str], Attachment]
    collected_entries: tuple[Entry, ...]
    """In a team folder, the entries that the index had before `collect` dropped lines from it."""

    @classmethod
    def of(
        cls,
        folder: Folder,
        cleaner: Cleaner,
        traces: Traces,
        attachments: Attachments,
        collected_entries: tuple[Entry, ...],
    ) -> "Redactor":
        """From values that can be a cache's key."""
        return cls(folder, cleaner, traces, dict(attachments), collected_entries)
