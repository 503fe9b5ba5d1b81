"""List every change by day, with the Atom feed and a redirect from each renamed memory's URL."""

import re
import uuid
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from markupsafe import Markup

from mkdocs_agent_memory.history import Change
from mkdocs_agent_memory.site import labels
from mkdocs_agent_memory.site.html.lists import ListPage, paged
from mkdocs_agent_memory.site.html.prose import summary_text
from mkdocs_agent_memory.site.outputs import Asset, Content, Output, Page
from mkdocs_agent_memory.site.pages import digest
from mkdocs_agent_memory.site.panels import history
from mkdocs_agent_memory.site.panels.history import ROUTE, diff_html, title, verb
from mkdocs_agent_memory.site.site import Site, macros
from mkdocs_agent_memory.sources.dates import from_timestamp

_FEED = f"{ROUTE}feed.xml"
_MAX_IN_FEED = 100

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OWN_LINK = re.compile(r'<a(?: [\w-]+(?:="[^"]*")?)*? href="(?![A-Za-z][\w+.-]*:|//)')
"""A memory's angle brackets are escaped, and its only links here lead to other hosts."""

_MAX_LISTED = 2000
_PAGE_SIZE = 50
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def first_page(site: Site) -> Page:
    return Page(ROUTE, "Changes", partial(_content, site, 1), in_menu=True, findable=True)


def late_outputs(site: Site) -> Iterator[Output]:
    for page in _pages(site)[1:]:
        yield Page(page.route, page.titled("Changes"), partial(_content, site, page.number))
    yield from digest.data_files(site)
    yield from _redirects(site)
    yield Asset(_FEED, partial(_feed, site))


def _feed(site: Site) -> str:
    """Write the Atom feed. Without `site_url`, its links are relative to the feed itself."""
    base = site.base_url or site.root(ROUTE)
    changes = site.history.changes[:_MAX_IN_FEED]

    def urn(seed: str) -> str:
        name = f"{site.site_url}{site.path(_FEED)}#{seed}"
        return uuid.uuid5(uuid.NAMESPACE_URL, name.encode(errors="backslashreplace").decode()).urn

    entries = [
        {
            "id": urn(change.seed),
            "change": change,
            "title": f"{verb(change)}: {title(change)}",
            "url": base + site.url(ROUTE if change.is_gone else change.memory),
            "summary": "" if change.is_gone else summary_text(site, change.memory),
            "difference": diff_html(change),
        }
        for change in changes
    ]
    xml = site.render(
        "changes-feed.xml",
        ROUTE,
        id=urn(""),
        updated=changes[0].when if changes else from_timestamp(0),
        own_url=base + site.file_url(_FEED),
        page_url=base + site.url(ROUTE),
        entries=entries,
    )
    return _NOT_XML.sub("\ufffd", str(xml))


def _pages(site: Site) -> list[ListPage[Change]]:
    return list(paged(site.history.changes[:_MAX_LISTED], ROUTE, _PAGE_SIZE))


def _content(site: Site, number: int) -> Content:
    page = _pages(site)[number - 1]
    link = rf"\g<0>{site.root(page.route)}"
    days = [
        (day, Markup(_OWN_LINK.sub(link, "".join(_row(site, change) for change in of_day))))
        for day, of_day in groupby(page.items, _day)
    ]
    html = site.render(
        "changes.html",
        page.route,
        page=page,
        days=days,
        choices=macros("change.html").filters(site.derived(_filters)),
        feed=site.file_url(_FEED),
        limit=_MAX_LISTED,
        size=_PAGE_SIZE // 2 if site.history.has_diffs else _PAGE_SIZE,  # rows of the digest
    )
    return Content(html)


def _filters(site: Site) -> dict[str, list[tuple[str, str]]]:
    changes = site.history.changes
    names = {
        id_: site.history.project_names[id_] for id_ in {c.memory.folder.project for c in changes}
    }
    types = sorted({labels.row_type(change.memory) for change in changes}, key=labels.type_order)
    return {
        "kind": [(kind, kind.capitalize()) for kind in ("added", "changed", "renamed", "deleted")],
        "project": sorted(names.items(), key=lambda pair: (pair[1].casefold(), pair[0])),
        "author": [(name, name) for name in sorted({c.author for c in changes if c.author})],
        "type": [(kind, labels.type_label(kind)) for kind in types],
    }


def _day(change: Change) -> str:
    return f"{_WEEKDAYS[change.when.weekday()]}, {labels.day(change.when)}"


def _row(site: Site, change: Change) -> str:
    """Render one change, with links relative to the site's root."""
    memory = change.memory
    difference = diff_html(change)
    is_latest = not change.is_gone and site.history.by_key[memory.key][0] is change
    html = macros("change.html").row(
        change,
        verb=verb(change),
        title=title(change),
        url=None if change.is_gone else site.url(memory),
        kind=labels.row_type(memory),
        project=site.history.project_names[memory.folder.project],
        summary="" if difference else history.summary(site, change),
        difference=difference,
        found=history.findings(site, memory) if is_latest else "",
    )
    return str(html)


def _redirects(site: Site) -> Iterator[Asset]:
    """Redirect each old name. One that several memories had leads to the last of them."""
    moved = {c.old_key: c.memory for c in reversed(site.history.changes) if c.old_key}
    for key, memory in moved.items():
        route = f"projects/{key}"
        yield Asset(site.page_path(route), partial(site.render, "moved.html", route, memory=memory))
