"""What this machine remembers of screening: the texts that an agent has read, and its reasons.

A reason tells what a flagged passage says, so it is never written to a file that is committed.
"""

from pathlib import Path

import msgspec

from mkdocs_agent_memory.core import storage


class Screened(msgspec.Struct):
    version: int = 1
    texts: set[str] = set()
    """Their fingerprints."""
    reasons: dict[str, str] = {}
    """By a passage's key."""


def read_screened() -> Screened:
    """Read it, or start afresh: at worst, a text is then screened a second time."""
    try:
        return msgspec.json.decode(_file().read_bytes(), type=Screened)
    except (OSError, msgspec.DecodeError):
        return Screened()


def remember_screened(texts: set[str], reasons: dict[str, str]) -> None:
    with storage.locked_folder(storage.private_state_folder()):
        known = read_screened()
        known.texts |= texts
        known.reasons |= reasons
        storage.write_whole(_file(), msgspec.json.encode(known), _file().with_suffix(".new"))


def _file() -> Path:
    return storage.state_folder() / "screened.json"
