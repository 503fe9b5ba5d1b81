"""The words of each file, and one table of the memories that are nearest to each other.

Search, the related memories and the check for near-copies all start from these.
"""

from collections.abc import Mapping
from typing import NamedTuple

from mkdocs_agent_memory.core import workers
from mkdocs_agent_memory.core.cache import Cache
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.search.words import terms, terms_of_words, words

_NEIGHBOURS = 12
_HEAD_WEIGHT = 3


class Near(NamedTuple):
    key: str
    score: float
    """From 0 to 1."""
    shared: int
    """How many terms the two have in common."""


class Similar(NamedTuple):
    """By each memory's key."""

    terms: Mapping[str, bytes]
    """Of its title, its description and its body."""
    nearest: Mapping[str, list[Near]]
    """Best first."""


def body_words(view: View, cache: Cache) -> dict[str, str]:
    """Split the text of each file into words, by its key."""
    jobs = [(file.body.document.plain,) for file in view.files.values()]
    return dict(zip(view.files, cache.map(own_words, jobs, workers.run_all), strict=True))


def own_words(plain: tuple[str, ...]) -> str:
    """Split a document's text without its links, whose words depend on other files."""
    return words(" ".join(plain))


def find_similar(view: View, split: Mapping[str, str], cache: Cache) -> Similar:
    """Make the table. `split` is what `body_words` gave."""
    from mkdocs_agent_memory.search.neighbours import nearest  # numpy is slow to import

    heads = {memory.key: cache.call(terms, _head(memory)) for memory in view.memories()}
    bodies = {key: cache.call(terms_of_words, split[key]) for key in heads}
    keys = list(heads)
    found = nearest([heads[key] * _HEAD_WEIGHT + bodies[key] for key in keys], _NEIGHBOURS)
    rows = ([Near(keys[at], score, shared) for at, score, shared in row] for row in found)
    return Similar({k: heads[k] + bodies[k] for k in keys}, dict(zip(keys, rows, strict=True)))


def _head(memory: Memory) -> str:
    return "\n".join((memory.title, *(memory.summary.document.plain if memory.summary else ())))
