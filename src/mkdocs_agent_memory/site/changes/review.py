"""What the browser needs for review marks. It keeps the marks themselves."""

import hashlib

from markupsafe import Markup, escape

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.history.texts import text_of
from mkdocs_agent_memory.model.view import Memory
from mkdocs_agent_memory.site.changes.parts import ROUTE, listed
from mkdocs_agent_memory.site.outputs import Asset
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import Site


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _fingerprints(site: Site) -> dict[str, str]:
    """Of the text in the view, so that none can be used to guess what is hidden.

    Browsers store these: a change to what is hashed makes every mark lapse.
    """
    return {key: _hash(text_of(memory)) for key, memory in site.view.files.items()}


def subject(site: Site, change: Change) -> tuple[str, str]:
    """The key and the fingerprint that a mark on this change is about."""
    key = change.memory.key
    return key, "deleted" if change.is_gone else site.derived(_fingerprints)[key]


def button(site: Site, memory: Memory) -> Markup:
    fingerprint = site.derived(_fingerprints)[memory.key]
    return Markup(
        f'<span class="am-review" data-am-key="{escape(memory.key)}" '
        f'data-am-print="{fingerprint}" hidden></span>'
    )


def queue(site: Site) -> Asset:
    """Everything that can be marked, last changed first, with the URL of each memory."""
    shown = len(listed(site))
    urls: dict[tuple[str, str], str | None] = {}
    for number, change in enumerate(site.history.changes):
        has_page = not (change.is_gone or change.memory.is_index)
        if has_page or number < shown:
            urls.setdefault(subject(site, change), site.url(change.memory) if has_page else None)
    return Asset(f"{ROUTE}queue.js", data_script([(*key, url) for key, url in urls.items()]))
