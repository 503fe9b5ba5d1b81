"""Mask a secret wherever a project repeats it, such as in a description or an index's hook.

There it often stands without the words around it that gave it away.
"""

import re
from collections.abc import Iterable

from mkdocs_agent_memory.model.text import MASKED, Edit, Text

MAX_VALUES = 500
"""For each project. Every one is looked for in every text."""

# A plain word is left out: `password: postgres` must not mask each mention of the database.
# A number must be as long as a telephone's.
_DISTINCT = re.compile(
    r"(?=.*[^\W\d_])(?=.*[\d!#$%&*+=?@^])\S{8,200}|\+?(?:[ ().-]*\d){9,40}"
    r"|(?=.{16})[A-Za-z]+(?:[_-][A-Za-z]+){2,}"
)


class Repeats:
    def __init__(self, secrets: Iterable[str]) -> None:
        distinct = [value for value in dict.fromkeys(secrets) if _DISTINCT.fullmatch(value)]
        # A list of telephone numbers must not crowd out a password.
        self.values = sorted(distinct, key=lambda value: value.lower() == value.upper())[
            :MAX_VALUES
        ]

    def text(self, text: Text) -> Text:
        return text.edit(
            Edit(*match.span(), MASKED)
            for value in self.values
            if value in text.value
            for match in re.finditer(re.escape(value), text.value)
        )

    def string(self, value: str) -> str:
        return self.text(Text.of(value)).value if self.values else value
