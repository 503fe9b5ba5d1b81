"""Turn records into the files that `layout` describes."""

import gzip
import hashlib
import json
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from mkdocs_agent_memory.search.layout import MANIFEST, SCORES, VERSION, Facets, Record
from mkdocs_agent_memory.search.scoring import Scores, score
from mkdocs_agent_memory.search.words import ENDINGS, FILLERS, base_form, name_key

_WORD_FILE_ROWS = 6000
_PAGE_FILE_CHARACTERS = 32_000
_SPELLING_FILE_WORDS = 6000
_SPELLING_LENGTHS = range(3, 25)

_Add = Callable[[object], str]
"""Makes a file of a value, and gives its name."""


def index_files(records: Sequence[Record], *, published: bool) -> dict[str, bytes]:
    """Return the content of each file by its name, the manifest last."""
    files: dict[str, bytes] = {}

    def add(value: object) -> str:
        data = _json(value)
        name = f"{hashlib.sha256(data).hexdigest()[:12]}.bin"
        files[name] = gzip.compress(data, compresslevel=1, mtime=0)
        return name

    rows = sorted(records, key=_newest_first)
    scores = score(rows)
    groups: dict[Facets, int] = {}
    minutes = [int(row.modified.timestamp() // 60) for row in rows if row.modified]
    manifest = {
        "version": VERSION,
        "published": published,
        "fillers": sorted(FILLERS),
        "endings": ENDINGS,
        "projects": {row.facets.project: row.project_name for row in rows},
        "rows": [groups.setdefault(row.facets, len(groups)) for row in rows],
        "groups": list(groups),
        # Each row's date as the step from the one before, which takes a third of the bytes.
        "minutes": [after - before for before, after in pairwise([0, *minutes])],
        "words": list(_word_files(scores, _names(rows), add)),
        "spelling": {length: add(found) for length, found in _spelling(scores)},
        "pages": list(_page_files(rows, add)),
        "markdown": add(
            [(r.facets.project, r.shown.file, r.shown.url, r.shown.markdown) for r in rows]
        ),
    }
    return files | {MANIFEST: _json(manifest)}


def _json(value: object) -> bytes:
    return json.dumps(
        value, ensure_ascii=False, separators=(",", ":"), check_circular=False
    ).encode(errors="replace")


def _newest_first(record: Record) -> tuple[bool, float, str]:
    modified = record.modified
    return not modified, -modified.timestamp() if modified else 0, record.shown.url


def _names(rows: Sequence[Record]) -> dict[str, list[int]]:
    """Pack the rows of each whole name. A file's name or a `name` counts for more than a title."""
    found: dict[str, list[int]] = defaultdict(list)
    last: dict[str, int] = {}
    for number, row in enumerate(rows):
        file = posixpath.basename(row.shown.file)
        names = {row.shown.file, file, posixpath.splitext(file)[0], *row.names}
        # The title of what no longer holds is likely what its successor would be looked for by.
        keys = {name_key(row.shown.title): 1} if not row.shown.status else {}
        for key, weight in (keys | dict.fromkeys(map(name_key, names), 2)).items():
            found[key].append((number - last.get(key, 0)) * SCORES + weight)
            last[key] = number
    return found


def _word_files(
    scores: Scores, names: dict[str, list[int]], add: _Add
) -> Iterator[tuple[str, str]]:
    """Add the files of words, and yield the first word and the name of each.

    A term is in every file whose range has one of its forms.
    """
    known, starts = scores.known, scores.starts.tolist()
    packed = np.diff(scores.rows, prepend=0)
    packed[starts[:-1]] = scores.rows[starts[:-1]]
    packed *= SCORES
    packed += scores.scores
    term_of = dict(zip(known.words, known.term_of_word, strict=True))
    for term, stem in enumerate(known.stems):
        term_of.setdefault(base_form(stem), term)
    words = sorted([*term_of, *names])
    forms = [""] * len(known.stems)
    for word in words:
        if (term := term_of.get(word, -1)) >= 0:
            forms[term] = f"{forms[term]} {word}" if forms[term] else word
    first, size = "", 0
    own: dict[str, list[int]] = {}
    for word in words:
        term = term_of.get(word, -1)
        if (key := forms[term] if term >= 0 else word) not in own:
            if size > _WORD_FILE_ROWS:
                yield first, add(list(own.items()))
                size, own = 0, {}
            first = first if own else word
            # One file at a time: all rows as lists would take most of a large build's memory.
            own[key] = (
                packed[starts[term] : starts[term + 1]].tolist() if term >= 0 else names[word]
            )
            size += len(own[key]) + 3
    if own:
        yield first, add(list(own.items()))


def _spelling(scores: Scores) -> Iterator[tuple[int, list[str]]]:
    known = scores.known
    spread = np.diff(scores.starts)[known.term_of_word]
    by_length: dict[int, list[str]] = defaultdict(list)
    for at in np.argsort(-spread, kind="stable").tolist():
        if (word := known.words[at]).isalpha():
            by_length[len(word)].append(word)
    for length in _SPELLING_LENGTHS:
        if by_length[length]:
            yield length, by_length[length][:_SPELLING_FILE_WORDS]


def _page_files(rows: Sequence[Record], add: _Add) -> Iterator[tuple[int, str]]:
    """Add the files of pages, and yield each one's first row and name. A long page is alone."""
    start = size = 0
    for at, row in enumerate(rows):
        own = len(row.shown.text) + 400
        if size and size + own > _PAGE_FILE_CHARACTERS:
            yield start, add([row.shown for row in rows[start:at]])
            start, size = at, 0
        size += own
    if rows:
        yield start, add([row.shown for row in rows[start:]])
