"""The list of changes, by day."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.changes import review
from mkdocs_agent_memory.site.changes.feed import FEED
from mkdocs_agent_memory.site.changes.parts import (
    ROUTE,
    diff_html,
    listed,
    macros,
    title,
    verb,
)
from mkdocs_agent_memory.site.outputs import Asset, Output, Page
from mkdocs_agent_memory.site.paging import paged
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.rows import shorten
from mkdocs_agent_memory.site.scripts import data_script
from mkdocs_agent_memory.site.site import Site

PAGE_SIZE = 50
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Row(NamedTuple):
    """In the order that changes.js reads."""

    day: str
    project: str
    author: str
    type: str
    key: str
    fingerprint: str
    html: str
    """Its one link is relative to the site's root."""


def emit(site: Site) -> Iterator[Output]:
    rows = [_row(site, change) for change in listed(site)]
    names = {id_: site.view.projects[id_].name for id_ in {row.project for row in rows}}
    types = sorted({row.type for row in rows}, key=labels.type_order)
    filters = {
        "project": sorted(names.items(), key=lambda pair: (pair[1].casefold(), pair[0])),
        "author": [(name, name) for name in sorted({row.author for row in rows} - {""})],
        "type": [(kind, labels.type_label(kind)) for kind in types],
    }
    choices = macros().filters(filters)
    for page in paged(rows, ROUTE, PAGE_SIZE):
        link = f'href="{site.root(page.route)}'
        days = [
            # Quotes in a memory's text are escaped, so only our own links match.
            (day, Markup("".join(row.html for row in of_day).replace('href="', link)))
            for day, of_day in groupby(page.items, lambda row: row.day)
        ]
        html = site.render(
            "changes.html",
            page.route,
            page=page,
            days=days,
            choices=choices,
            feed=site.file_url(FEED),
            shown=len(rows),
            size=PAGE_SIZE,
        )
        is_first = page.number == 1
        yield Page(page.route, page.titled("Changes"), html, in_menu=is_first, findable=is_first)
    yield Asset(f"{ROUTE}rows.js", data_script(rows))


def _row(site: Site, change: Change) -> Row:
    memory = change.memory
    key, fingerprint = review.subject(site, change)
    kind = "index" if memory.is_index else labels.type_of(memory)
    difference = diff_html(site, change)
    summary = "" if difference or change.is_gone else shorten(summary_text(site, memory), 240)
    html = site.cache.call(
        _html,
        key=key,
        fingerprint=fingerprint,
        verb=verb(change),
        title=title(change),
        url=None if change.is_gone else site.url(memory),
        is_index=memory.is_index,
        kind=kind,
        project=site.project(memory).name,
        author=change.author,
        subagent=memory.folder.subagent,
        is_withheld=bool(memory.withheld),
        is_unrecorded=change.basis == "unrecorded",
        old_file=change.old_file,
        summary=summary,
        difference=difference,
    )
    day = f"{_WEEKDAYS[change.when.weekday()]}, {labels.day(change.when)}"
    return Row(day, memory.folder.project, change.author or "", kind, key, fingerprint, html)


def _html(**values: object) -> str:
    return str(macros().row(**values))
