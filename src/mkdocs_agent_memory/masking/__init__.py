"""Find credentials and personal details in text. Callers apply the spans."""

from mkdocs_agent_memory.masking.personal import (
    EMAIL,
    IP_ADDRESS,
    PHONE,
    Detail,
    personal_details,
    personal_edits,
)
from mkdocs_agent_memory.masking.scanner import Scanner
from mkdocs_agent_memory.masking.spans import Hit

__all__ = [
    "EMAIL",
    "IP_ADDRESS",
    "PHONE",
    "Detail",
    "Hit",
    "Scanner",
    "personal_details",
    "personal_edits",
]
