"""Make heading ids, and find the heading that a link means."""

import re
import unicodedata

from mkdocs_agent_memory.core.document import Document, Heading

_RESERVED = ("__", "am-")  # the theme's ids and the page's own
_SIGN = re.compile(r"[^\w-]")
_BLOCK_NAME = re.compile(r"(?<!\S)\^[A-Za-z0-9-]++\Z")
_NO_NAME = re.compile(r"\^(?:v?\d{1,5}(?:-.*)?|[A-Z]+)")
"""More likely a range of versions or a key, such as `^18` and `^C`."""


def heading_id(text: str) -> str:
    """Return the slug that GitHub gives a heading, changed only where it is empty or reserved."""
    words = unicodedata.normalize("NFC", text).lower().split()
    slug = _SIGN.sub(_if_mark, "-".join(words))
    return _unreserved(slug or "section")


def loose_name(text: str) -> str:
    """Return one name for all spellings that Obsidian takes, as it ignores punctuation."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "~" + _SIGN.sub(_if_mark, letters).replace("-", "").replace("_", "")


def block_name(text: str) -> str | None:
    """Find Obsidian's `^name` at a block's end."""
    match = _BLOCK_NAME.search(text) if "^" in text else None
    return match[0] if match else None


def without_block_name(text: str) -> str:
    """Take the `^name` off the end of a paragraph, unless it may mean something to a reader."""
    name = block_name(text)
    return text.removesuffix(name).rstrip() if name and not _NO_NAME.fullmatch(name) else text


def find_heading(document: Document, fragment: str) -> Heading | None:
    """Find a heading by its id or text, or below others as in `a#b`, or a block by `^name`."""
    if not fragment:
        return None
    if found := _named(document, fragment, -1):
        return found
    for name in filter(None, fragment.split("#")):
        if not (found := _named(document, name, found.line if found else -1)):
            break
    return found


def take_id(text: str, taken: dict[str, int]) -> str:
    """Give a heading an id that is new in `taken`, which counts the repeats of each id."""
    candidate = slug = heading_id(text)
    while candidate in taken:
        taken[slug] += 1
        candidate = _unreserved(f"{slug}-{taken[slug]}")
    taken[candidate] = 0
    return candidate


def _if_mark(sign: re.Match[str]) -> str:
    """Keep an accent or a vowel sign, which is part of its word though `\\w` does not match it."""
    return sign[0] * (unicodedata.category(sign[0])[0] == "M")


def _named(document: Document, name: str, after: int) -> Heading | None:
    if name.startswith("^") and (block := document.named(name.lower(), after)):
        return block
    return (
        document.named(name, after)
        or document.named(heading_id(name), after)
        or document.named(loose_name(name), after)
    )


def _unreserved(slug: str) -> str:
    return f"section-{slug}" if slug.startswith(_RESERVED) else slug
