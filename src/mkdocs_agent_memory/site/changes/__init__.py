"""What changed: the list, each memory's history, the feed and the review marks."""

from collections.abc import Iterator

from mkdocs_agent_memory.site.changes import feed, listing, panel, review
from mkdocs_agent_memory.site.feature import Feature
from mkdocs_agent_memory.site.outputs import Output
from mkdocs_agent_memory.site.site import Site


def emit(site: Site) -> Iterator[Output]:
    yield from listing.emit(site)
    yield review.queue(site)
    yield feed.feed(site)


FEATURE = Feature(
    emit=emit,
    actions=review.button,
    below_memory=panel.history,
    styles=("changes.css",),
    scripts=("review.js",),
)
