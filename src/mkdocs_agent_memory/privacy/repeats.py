"""Mask a secret wherever it is repeated, in any file of any project.

There it often stands without the words around it that gave it away.
"""

import re
from collections.abc import Iterable

import ahocorasick

from mkdocs_agent_memory.model.text import MASKED, Edit, Text

# A plain word is left out: `password: postgres` must not mask each mention of the database.
# A number must be as long as a telephone's.
_DISTINCT = re.compile(
    r"(?=.*[^\W\d_])(?=.*[\d!#$%&*+=?@^])\S{8,200}|\+?(?:[ ().-]*\d){9,40}"
    r"|(?=.{16})[A-Za-z]+(?:[_-][A-Za-z]+){2,}"
)


class Repeats:
    """Finds any number of values in one pass over a text."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self.values = frozenset(filter(_DISTINCT.fullmatch, secrets))
        self._automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        for value in self.values:
            self._automaton.add_word(value)
        self._automaton.make_automaton()

    def including(self, secrets: Iterable[str]) -> "Repeats":
        """Add the secrets of a file that is in no memory folder today, such as an old version."""
        new = set(filter(_DISTINCT.fullmatch, secrets)) - self.values
        return Repeats(self.values | new) if new else self

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end of each repeat, in order. They may overlap."""
        found = self._automaton.iter(text) if self.values else ()
        spans = ((last + 1 - length, last + 1) for last, length in found)
        return sorted(spans, key=lambda span: (span[0], -span[1]))

    def text(self, text: Text) -> Text:
        return text.edit(Edit(*span, MASKED) for span in self.spans(text.value))

    def string(self, value: str) -> str:
        return self.text(Text.of(value)).value if self.values else value
