"""Turn records into the files that `layout` describes."""

import gzip
import hashlib
import json
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise

import numpy as np

from mkdocs_agent_memory.search.layout import MANIFEST, SCORES, VERSION, Facets, Record, Shown
from mkdocs_agent_memory.search.lexicon import Numbers, number_words
from mkdocs_agent_memory.search.scoring import Ints, Scores, score
from mkdocs_agent_memory.search.words import ENDINGS, FILLERS, name_key

_WORD_FILE_ROWS = 6000
_PAGE_FILE_CHARACTERS = 32_000
_SPELLING_FILE_WORDS = 6000
_SPELLING_LENGTHS = range(3, 25)

_Plan = dict[str, Callable[[], bytes]]


def index_files(records: Sequence[Record], *, published: bool) -> dict[str, bytes]:
    """Return the content of each file by its name, the manifest last."""
    return {name: make() for name, make in plan_index(records, published=published).items()}


def plan_index(records: Sequence[Record], *, published: bool) -> _Plan:
    """Name each file, with what makes it. A query needs only a few."""
    files: _Plan = {}

    def add(value: object) -> str:
        data = _json(value)
        files[name := _name(data)] = partial(_compressed, data)
        return name

    rows = sorted(records, key=_newest_first)
    names = _names(rows)
    named = number_words(names)  # before `score`, whose lexicon has to know them
    scores = score(rows)
    groups: dict[Facets, int] = {}
    minutes = [int(row.modified.timestamp() // 60) for row in rows if row.modified]
    first_parts = (row for row in rows if not row.is_section)
    paths = [(r.facets.project, r.shown.file, r.shown.url, r.shown.markdown) for r in first_parts]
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
        "words": list(_word_files(scores, named, list(names.values()), files)),
        "spelling": {length: add(found) for length, found in _spelling(scores)},
        "pages": [(first, add(pages)) for first, pages in _page_files(rows)],
        "markdown": add(paths),
    }
    return files | {MANIFEST: partial(_json, manifest)}


def _name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:12]}.bin"


def _compressed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=1, mtime=0)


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
        names = set() if row.is_section else names
        # The title of what no longer holds is likely what its successor would be looked for by.
        keys = {name_key(row.shown.title): 1} if row.shown.is_current else {}
        for key, weight in (keys | dict.fromkeys(map(name_key, names), 2)).items():
            found[key].append((number - last.get(key, 0)) * SCORES + weight)
            last[key] = number
    return dict(sorted(found.items()))


def _word_files(
    scores: Scores, names: Numbers, rows_of_names: list[list[int]], files: _Plan
) -> Iterator[tuple[str, str]]:
    """Add the files of words, and yield the first word and the name of each.

    A term is in every file whose range has one of its forms.
    """
    known, lexicon = scores.known, scores.known.lexicon
    packed, starts = _packed(scores, rows_of_names)
    # Each name is a term of its own. A base form that is also a word keeps that word's term.
    words = np.concatenate([known.words, lexicon.bases[known.words], names])
    of_names = np.arange(len(scores.starts), len(starts)) - 1
    terms = np.concatenate([known.term_of_word, known.term_of_word, of_names])
    _, in_order = np.unique(lexicon.ranks[words], return_index=True)
    words, terms = words[in_order], terms[in_order]
    forms = lexicon.spell(words[np.argsort(terms, kind="stable")])
    form_starts = np.append(0, np.bincount(terms).cumsum())

    def make(in_range: Ints) -> bytes:
        # In the order of their words, which decides between equal completions.
        own = in_range[np.sort(np.unique(in_range, return_index=True)[1])]
        bounds = (form_starts[own], form_starts[own + 1], starts[own], starts[own + 1])
        entries = [
            (" ".join(forms[first:last]), packed[start:end].tolist())
            for first, last, start, end in zip(*(one.tolist() for one in bounds), strict=True)
        ]
        return _compressed(_json(entries))

    # Any change moves most scores, so each file is named after the content of all.
    numbers = np.concatenate([form_starts, starts, packed]).astype("<i4")
    whole = _name(" ".join(forms).encode() + numbers.tobytes())
    for first, end in pairwise([*_cuts(terms, np.diff(starts)), len(terms)]):
        files[name := _name(_json([whole, first]))] = partial(make, terms[first:end])
        yield lexicon.words[words[first]], name


def _packed(scores: Scores, rows_of_names: list[list[int]]) -> tuple[Ints, Ints]:
    """Pack the rows of each term and then of each name. Also return where each one's start."""
    steps = np.diff(scores.rows, prepend=0)
    steps[scores.starts[:-1]] = scores.rows[scores.starts[:-1]]
    of_names = np.fromiter(chain(*rows_of_names), np.int64)
    starts = accumulate(map(len, rows_of_names), initial=len(steps))
    packed = np.concatenate([steps * SCORES + scores.scores, of_names])
    return packed, np.append(scores.starts[:-1], list(starts))


def _cuts(terms: Ints, rows: Ints) -> list[int]:
    """Return where each file starts among the terms of the sorted words. A term counts once."""
    distinct, firsts = np.unique(terms, return_index=True)
    sizes = np.zeros(len(terms), np.int64)
    sizes[firsts] = rows[distinct] + 3
    files = (sizes.cumsum() - sizes) // _WORD_FILE_ROWS
    return [*np.flatnonzero(np.diff(files, prepend=-1)).tolist()]


def _spelling(scores: Scores) -> Iterator[tuple[int, list[str]]]:
    known = scores.known
    spread = np.diff(scores.starts)[known.term_of_word]
    words = known.words[np.argsort(-spread, kind="stable")]
    lengths = known.lexicon.letters[words]
    for length in _SPELLING_LENGTHS:
        if found := known.lexicon.spell(words[lengths == length][:_SPELLING_FILE_WORDS]):
            yield length, found


def _page_files(rows: Sequence[Record]) -> Iterator[tuple[int, list[Shown]]]:
    """Yield the first row and the pages of each file. A long page is alone."""
    start = size = 0
    for at, row in enumerate(rows):
        own = len(row.shown.text) + 400
        if size and size + own > _PAGE_FILE_CHARACTERS:
            yield start, [row.shown for row in rows[start:at]]
            start, size = at, 0
        size += own
    if rows:
        yield start, [row.shown for row in rows[start:]]
