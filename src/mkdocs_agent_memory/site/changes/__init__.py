"""What changed: the digest and its pages, each memory's history, the feed and old URLs."""

from collections.abc import Iterator

from mkdocs_agent_memory.site.changes import digest, feed, listing, panel, redirects
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.outputs import Output
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Output]:
    yield from listing.emit(site)
    yield from digest.emit(site)
    yield from redirects.emit(site)
    yield feed.feed(site)


FEATURE = Feature(
    emit=emit,
    below_memory=panel.history,
    styles=("changes.css",),
    scripts=("review.js",),
)
