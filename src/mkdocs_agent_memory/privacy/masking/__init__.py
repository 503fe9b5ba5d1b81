"""Find credentials and personal details in text. Callers apply the spans."""

from mkdocs_agent_memory.privacy.masking.details import (
    EMAIL,
    IP_ADDRESS,
    PHONE,
    Detail,
    personal_details,
)
from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.personal import personal_edits
from mkdocs_agent_memory.privacy.masking.scanner import Scanner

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
