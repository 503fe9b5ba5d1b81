"""Find the `@path` imports in a text."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

MAX_HOPS = 4

_IMPORT = re.compile(r"(?<![^\s(\[*_\"'>|,;:])@((?:\\ |[^\s`<>|,;\]])+)")
_TICKS = re.compile(r"`+")
_CLOSING_SIGNS = ".:!?)*_\"'"


class Import(NamedTuple):
    path: str
    start: int
    end: int


def find_imports(text: str) -> tuple[Import, ...]:
    """The possible imports. A word such as `@ann` is one only if a file of that name exists."""
    found = []
    for start, end in _outside_code(text) if "@" in text else ():
        for match in _IMPORT.finditer(text, start, end):
            if path := match[1].partition("#")[0].rstrip(_CLOSING_SIGNS):
                found.append(
                    Import(path.replace("\\ ", " "), match.start(), match.start(1) + len(path))
                )
    return tuple(found)


def _outside_code(text: str) -> Iterator[tuple[int, int]]:
    # Here, so that importing the API does not load the Markdown parser.
    from mkdocs_agent_memory.markup.parser import block_tokens

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens = block_tokens(text)
    blocks = {(t.map[0], t.map[1]) for t in tokens if t.type in ("inline", "tr_open") and t.map}
    for first, last in sorted(blocks):
        yield from _outside_spans(text, starts[first], min(starts[last], len(text)))


def _outside_spans(text: str, position: int, end: int) -> Iterator[tuple[int, int]]:
    runs = list(_TICKS.finditer(text, position, end))
    later: dict[str, deque[re.Match[str]]] = defaultdict(deque)
    for run in runs:
        later[run[0]].append(run)
    for run in runs:
        same = later[run[0]]
        same.popleft()
        if same and run.start() >= position:
            yield position, run.start()
            position = same[0].end()
    yield position, end
