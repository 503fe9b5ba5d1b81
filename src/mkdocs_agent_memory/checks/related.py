"""What to compare a memory with: its nearest memories, and passages of the instruction files."""

from collections.abc import Iterator, Sequence

from mkdocs_agent_memory.checks.passages import blocks, plain, shortened
from mkdocs_agent_memory.checks.rule import instruction_places, place_of
from mkdocs_agent_memory.core.cache import NO_CACHE, Cache
from mkdocs_agent_memory.core.report import Evidence
from mkdocs_agent_memory.core.view import Memory, View
from mkdocs_agent_memory.instructions.contexts import Contexts
from mkdocs_agent_memory.search.similar import Similar
from mkdocs_agent_memory.search.words import terms

LIMIT = 8
_MAX_PASSAGES = 2
"""Of the `LIMIT`, while there are memories for the rest. A long file would crowd those out."""
_CANDIDATES = 40
_MIN_SCORE = 0.02
_MIN_PASSAGE_SCORE = 0.06
_PASSAGE_SIZE = 300
"""Characters from which a passage takes no further paragraph or list item."""


class Related:
    """Finds the texts nearest to a memory. A project's work is done when it is first asked for."""

    def __init__(
        self, view: View, contexts: Contexts, similar: Similar, cache: Cache = NO_CACHE
    ) -> None:
        self._view, self._contexts, self._cache = view, contexts, cache
        self._terms = similar.terms
        self._projects: dict[str, dict[str, tuple[Evidence, ...]]] = {}

    def of(self, memory: Memory) -> tuple[Evidence, ...]:
        """List at most `LIMIT`, nearest first. An index or a memory outside the view gets none."""
        project = memory.folder.project
        if project not in self._projects and project in self._view.projects:
            self._projects[project] = self._nearest(project)
        return self._projects.get(project, {}).get(memory.key, ())

    def _nearest(self, project: str) -> dict[str, tuple[Evidence, ...]]:
        memories = self._view.projects[project].memories
        nearby = list(map(_opening, memories))
        passages: dict[str, Evidence] = {}  # instruction files are often copies of each other
        for one, place in instruction_places(self._contexts, project):
            for line, quote, text in self._cache.call(_passages, one.content.body.text.value):
                evidence = Evidence(place, one.content.body.text.lines[line], quote)
                passages.setdefault(text, evidence)
        nearby += passages.values()
        own = (self._terms[memory.key] for memory in memories)
        texts = (*own, *(self._cache.call(terms, text) for text in passages))
        at_top = frozenset(n for n, one in enumerate(nearby) if "/" not in one.place.file)
        chosen = self._cache.call(_chosen, texts, len(memories), at_top)
        return {memories[n].key: tuple(nearby[at] for at in row) for n, row in enumerate(chosen)}


def _opening(memory: Memory) -> Evidence:
    quote = shortened(plain(memory.description or memory.title))
    return Evidence(place_of(memory), memory.body.text.lines[0], quote)


def _passages(text: str) -> list[tuple[int, str, str]]:
    """List each passage's first line, opening words, and text with its heading in front."""
    return [
        (line, shortened(plain(" ".join(parts))), "\n".join((heading, *parts)).strip())
        for line, heading, parts in _grouped(text)
    ]


def _grouped(text: str) -> Iterator[tuple[int, str, list[str]]]:
    line, heading = 0, ""
    parts: list[str] = []
    for block in blocks(text):
        if parts and (block.level or sum(map(len, parts)) + len(block.text) > _PASSAGE_SIZE):
            yield line, heading, parts
            parts = []
        if block.level:
            heading = block.text
        elif block.text:
            line = line if parts else block.line
            parts.append(block.text)
    if parts:
        yield line, heading, parts


def _chosen(texts: Sequence[bytes], memories: int, at_top: frozenset[int]) -> list[list[int]]:
    """Choose the positions of each memory's nearest texts. The memories come first in `texts`."""
    from mkdocs_agent_memory.search.neighbours import nearest  # numpy is slow to import

    chosen = []
    for found in nearest(texts, _CANDIDATES)[:memories]:
        own = [n for n in found if n.position < memories and n.score >= _MIN_SCORE]
        others = [n for n in found if n.position >= memories and n.score >= _MIN_PASSAGE_SCORE]
        # An instruction file at the repository's top is loaded in every session, beside the memory.
        loaded = [n for n in others if n.position in at_top][:1]
        others = list(dict.fromkeys(loaded + others))[: max(_MAX_PASSAGES, LIMIT - len(own))]
        best = sorted(own[: LIMIT - len(others)] + others, key=lambda n: -n.score)
        chosen.append([n.position for n in best])
    return chosen
