"""What a memory is called."""

import re

from mkdocs_agent_memory.links.resolver import TYPES, fold, stem
from mkdocs_agent_memory.model.document import Document

MAX_TITLE = 200

_SAYS_NOTHING = frozenset(
    ["here", "link", "this", "see", "more", "details", "file", "note", "notes", "read-more", ""]
)
_TYPE_PREFIX = re.compile(rf"^(?:{'|'.join(TYPES)})_(?=.)")


def own_title(document: Document, name: str | None, file: str) -> str:
    """The H1, else a free-text name, else the name made readable."""
    heading = next((heading.text for heading in document.headings if heading.level == 1), None)
    if heading:
        return _one_line(heading)
    if name and " " in name:
        return _one_line(name)
    name = name or stem(file)
    words = " ".join(re.split(r"[-_\s]+", _TYPE_PREFIX.sub("", name))).strip() or name or file
    first = words.partition(" ")[0]
    return _one_line(words[0].upper() + words[1:] if first.islower() else words)


def link_title(label: str | None, name: str, file: str) -> str | None:
    """An index's link text, unless it is only the file's name or a word like "here"."""
    label = _one_line(label or "")
    if fold(label) in _SAYS_NOTHING and fold(label) != fold(stem(file)):
        return None
    if label.lower().endswith(".md") and (" " not in label or stem(label) == stem(file)):
        return None
    is_slug = " " not in label and (label.islower() or "_" in label)
    if is_slug and (re.search("[-_]", label) or fold(label) in (fold(name), fold(stem(file)))):
        return None
    return label or None


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MAX_TITLE else text[: MAX_TITLE - 1] + "…"
