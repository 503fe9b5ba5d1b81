"""The Atom feed."""

import re
import uuid

from mkdocs_agent_memory.site.changes.parts import ROUTE, diff_html, title, verb
from mkdocs_agent_memory.site.prose import summary_text
from mkdocs_agent_memory.site.site import Site
from mkdocs_agent_memory.sources.dates import from_timestamp

FEED = f"{ROUTE}feed.xml"
MAX_ENTRIES = 100

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def feed(site: Site) -> str:
    """Without `site_url` the links are relative, and a reader resolves them against the feed."""
    base = site.site_url.rstrip("/") + "/" if site.site_url else site.root(ROUTE)
    changes = site.history.changes[:MAX_ENTRIES]

    def urn(seed: str) -> str:
        name = f"{site.site_url}{site.path(FEED)}#{seed}"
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
        own_url=base + site.file_url(FEED),
        page_url=base + site.url(ROUTE),
        entries=entries,
    )
    return _NOT_XML.sub("\ufffd", str(xml))
