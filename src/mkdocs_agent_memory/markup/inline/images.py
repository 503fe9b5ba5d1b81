"""The size that Obsidian reads from the end of an image's label: `300` or `300x200`."""

import re

_SIZE = re.compile(r"(?:\A|\|) ?([1-9][0-9]{0,3})(?:x[0-9]{1,4})? ?\Z")


def without_size(label: str) -> tuple[str, int | None]:
    """The rest of the label, and the width."""
    match = _SIZE.search(label)
    return (label[: match.start()].rstrip(), int(match[1])) if match else (label, None)
