"""Find credentials and personal details in text. Callers apply the spans."""

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.personal import personal_edits
from mkdocs_agent_memory.privacy.masking.scanner import Scanner

__all__ = ["Hit", "Scanner", "personal_edits"]
