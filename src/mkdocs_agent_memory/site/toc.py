"""The table of contents of a page that is made of parts."""

import re
from collections.abc import Iterable
from html import unescape

from mkdocs_agent_memory.model.document import Heading

DEEPEST = 4
"""The last level of heading that is listed."""

_PANEL_HEADING = re.compile(r'<h2 id="(am-[\w-]+)"[^>]*>([^<]*)</h2>')


def below(headings: Iterable[Heading]) -> list[Heading]:
    """A file's headings, one level down, to stand under the heading of its part."""
    listed = (heading for heading in headings if heading.level <= DEEPEST)
    return [one._replace(level=min(max(one.level, 2) + 1, DEEPEST)) for one in listed]


def panel_headings(panels: Iterable[str | None]) -> list[Heading]:
    """The `<h2 id="am-...">` of each panel. Not for a file's own text, whose ids may look alike."""
    found = (match for panel in panels for match in _PANEL_HEADING.finditer(str(panel or "")))
    return [Heading(2, match[1], unescape(match[2]), 0) for match in found]
