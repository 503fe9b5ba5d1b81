"""Check git's renames: it takes two short memories with the same stock lines for one."""

import re

from mkdocs_agent_memory.model.errors import UnreadableError
from mkdocs_agent_memory.sources import frontmatter
from mkdocs_agent_memory.sources.files import decode

_MORE_THAN_STOCK = 60
"""So many different words in common are no template."""
_HEADING = re.compile(r"^#+ .*", re.MULTILINE)
_END_OF_OPENING = re.compile(r"\n\s*\n|\n[*_]*(?:Why|How to apply)\b|\n\*\*[^*\n]+\*\*")


def is_same_memory(old: bytes, new: bytes) -> bool:
    """Whether they share much text, or most of what they open with. True if one is unreadable."""
    try:
        (old_opening, old_words), (new_opening, new_words) = _words(old), _words(new)
    except UnreadableError:
        return True
    shared, shorter = len(old_opening & new_opening), min(len(old_opening), len(new_opening))
    return not shorter or 2 * shared > shorter or len(old_words & new_words) >= _MORE_THAN_STOCK


def _words(data: bytes) -> tuple[set[str], set[str]]:
    """Those of the description and the first paragraph, and those of the whole body."""
    fields, body = frontmatter.split(decode(data).text)
    paragraph = _END_OF_OPENING.split(_HEADING.sub("", body.value).strip(), maxsplit=1)[0]
    opening = f"{fields.text('description') or ''} {paragraph}"
    return _word_set(opening), _word_set(body.value)


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
