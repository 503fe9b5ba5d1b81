"""The `dir` attributes of a document, which needs none unless it has right-to-left text."""

import re
from typing import NamedTuple

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


class Direction(NamedTuple):
    block: str = ""
    code: str = ""
    """Also keeps code at the start of a block from deciding that block's direction."""

    @classmethod
    def of(cls, text: str) -> "Direction":
        if text.isascii() or not _RIGHT_TO_LEFT.search(text):
            return cls()
        return cls(' dir="auto"', ' dir="ltr"')
