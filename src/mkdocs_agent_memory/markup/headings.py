"""Heading ids."""

import unicodedata
from collections import Counter

_RESERVED = ("__", "am-")  # the theme's ids and the page's own


def heading_id(text: str) -> str:
    """The slug that GitHub gives a heading, changed only where it is empty or reserved."""
    words = unicodedata.normalize("NFC", text).lower().split()
    slug = "".join(
        char for char in "-".join(words) if char in "-_" or unicodedata.category(char)[0] in "LMN"
    )
    return _unreserved(slug or "section")


def _unreserved(slug: str) -> str:
    return f"section-{slug}" if slug.startswith(_RESERVED) else slug


class HeadingIds:
    """Hands out ids that are unique in one document."""

    def __init__(self) -> None:
        self._repeats: Counter[str] = Counter()
        self._taken: set[str] = set()

    def info(self, text: str) -> str:
        candidate = slug = heading_id(text)
        while candidate in self._taken:
            self._repeats[slug] += 1
            candidate = _unreserved(f"{slug}-{self._repeats[slug]}")
        self._taken.add(candidate)
        return candidate
