"""What the digest, the list, the panel and the feed share."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.diff import diff
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.rows import shorten
from mkdocs_agent_memory.site.site import Site, templates

ROUTE = "changes/"
_MAX_SUMMARY = 240

_TAGS = {"removed": "del", "added": "ins"}
_SKIPPED = '<span class="am-diff__gap" aria-hidden="true"></span>'
_MASKED = Markup('<em class="am-diff__masked">A masked value changed.</em>')
_CUT = '<em class="am-diff__cut"> … too long to show in full. </em>'


def verb(change: Change) -> str:
    """The word for a change. It is "Saved" where only a date is known."""
    return "Saved" if change.basis == "date" else change.kind.capitalize()


def title(change: Change) -> str:
    return "Index" if change.memory.is_index else change.memory.title


def row_type(memory: Memory) -> str:
    return "index" if memory.is_index else labels.type_of(memory)


def summary(site: Site, change: Change) -> str:
    return "" if change.is_gone else shorten(summary_text(site, change.memory), _MAX_SUMMARY)


@cache
def macros() -> Any:
    """The macros of change.html, each of which costs a fraction of a whole render."""
    return templates().get_template("change.html").module


def diff_html(change: Change) -> Markup:
    html = Markup("".join(_marked(*change.texts)) if change.texts else "")
    return _MASKED + html if change.masked_changed else html


def _marked(before: str, after: str) -> Iterator[str]:
    pieces = diff(before, after)
    for number, (role, text) in enumerate(pieces):
        if role in ("skipped", "cut"):
            if role == "cut" or 0 < number < len(pieces) - 1:
                yield _CUT if role == "cut" else _SKIPPED
        elif role == "same" or not (before and after):
            yield escape(text)
        else:
            words = text.strip()
            lead, _, trail = text.partition(words) if words else (text, "", "")
            yield f"{lead}<{_TAGS[role]}>{escape(words)}</{_TAGS[role]}>{trail}" if words else text
