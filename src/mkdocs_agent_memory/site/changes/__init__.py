"""What changed: the digest and its pages, each memory's history, the feed and old URLs."""

from collections.abc import Iterator

from mkdocs_agent_memory.site.changes import digest, feed, listing, panel, redirects
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.outputs import Asset, Output
from mkdocs_agent_memory.site.site import Site


def _emit_late(site: Site) -> Iterator[Output]:
    yield from listing.further_pages(site)
    yield from digest.emit(site)
    yield from redirects.emit(site)
    yield Asset(feed.FEED, lambda: feed.feed(site))


FEATURE = Feature(
    emit=listing.first_page,
    emit_late=_emit_late,
    below_memory=panel.history,
    styles=("changes.css",),
    scripts=("review.js",),
)
