"""Read the files of an index. `site/assets/search-index.js` does the same in the browser."""

import gzip
import json
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, NamedTuple

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.search.layout import MANIFEST, SCORES, VERSION, Facets, Shown, Successor

_FILES_FOR_A_START = 3


class Term(NamedTuple):
    forms: list[str]
    packed: list[int]

    def scores(self) -> dict[int, int]:
        """Return the term's score in each row that has it."""
        rows = accumulate(number // SCORES for number in self.packed)
        return {row: number % SCORES for row, number in zip(rows, self.packed, strict=True)}

    def top(self) -> int:
        return max(number % SCORES for number in self.packed)


class Index:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        """Open the index whose files `read` gives by name."""
        self._read = read
        self._files: dict[str, Any] = {}
        self._terms: dict[str, dict[str, Term]] = {}
        with _errors_in(MANIFEST):
            self._open(json.loads(read(MANIFEST)))

    def _open(self, manifest: dict[str, Any]) -> None:
        if (version := manifest["version"]) != VERSION:
            age = "a newer" if version > VERSION else "an older"
            cure = "Upgrade" if version > VERSION else "Rebuild it with this"
            raise UserError(
                f"The site's search index has {age} format, version {version}, and this command "
                f"reads version {VERSION}. {cure} mkdocs-agent-memory."
            )
        self._manifest = manifest
        self.published: bool = manifest["published"]
        self.fillers: frozenset[str] = frozenset(manifest["fillers"])
        self.endings: list[str] = manifest["endings"]
        self.projects: dict[str, str] = manifest["projects"]
        """Names by id."""
        groups = [Facets(*group) for group in manifest["groups"]]
        self.rows = [groups[group] for group in manifest["rows"]]

    def term(self, word: str) -> Term | None:
        return next((terms.get(word) for terms in self._words(word, word)), None)

    def completions(self, start: str) -> list[Term]:
        """Return the terms with a form that starts so. Where there are very many, only some."""
        files = self._words(start, start + "\uffff")
        found = (term for terms in files for word, term in terms.items() if word.startswith(start))
        return list({term.forms[0]: term for term in found}.values())

    def spellings(self, length: int) -> list[str]:
        """Return the words of a length, the commonest first."""
        name = self._manifest["spelling"].get(str(length))
        return list(self._file(name)) if name else []

    def page(self, row: int) -> Shown:
        files = self._manifest["pages"]
        first, name = files[bisect_right(files, row, key=lambda file: file[0]) - 1]
        page = Shown(*self._file(name)[row - first])
        return page._replace(successor=page.successor and Successor(*page.successor))

    def markdown_files(self) -> list[list[str]]:
        """Return the project, file, URL and Markdown path of each row."""
        return list(self._file(self._manifest["markdown"]))

    def _words(self, first: str, last: str) -> list[dict[str, Term]]:
        files = self._manifest["words"]
        start, end = (bisect_right(files, word, key=lambda file: file[0]) for word in (first, last))
        names = [name for _, name in files[max(start - 1, 0) : end][:_FILES_FOR_A_START]]
        for name in set(names) - self._terms.keys():
            terms = [Term(forms.split(), packed) for forms, packed in self._file(name)]
            self._terms[name] = {form: term for term in terms for form in term.forms}
        return [self._terms[name] for name in names]

    def _file(self, name: str) -> Any:
        if name not in self._files:
            with _errors_in(name):
                self._files[name] = json.loads(gzip.decompress(self._read(name)))
        return self._files[name]


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(
            f"The search index's file {name} is damaged, or a login page came in its place."
        ) from None
