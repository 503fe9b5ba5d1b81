"""Long random strings that a command or a call is given, whatever it calls them."""

import re
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength, is_secret

_RANDOM = r"([A-Za-z0-9+/]{43}=|[A-Za-z0-9]{32,64})"
_IN_CALL = re.compile(rf"""\(b?["']{_RANDOM}["'][,)]""")
_AFTER_FLAG = re.compile(rf""" -[A-Za-z.-]{{1,30}}[ =]["']?{_RANDOM}(?![^\s"'`])""")
_NAMES_IT = re.compile(r"(?i)(?:id|hash|sha\d*|digest|sum|name|identifier|public.?key|pub)s?\W*$")


def find(text: str, lower: str) -> Iterator[Hit]:
    for pattern in (_IN_CALL, _AFTER_FLAG):
        for match in pattern.finditer(text):
            value, start = match[1], match.start(1)
            # One in a single case is more often a hash or an id.
            is_mixed = not (value.islower() or value.isupper())
            is_named = _NAMES_IT.search(text[max(0, start - 20) : start])
            if is_mixed and not is_named and is_secret(value, Strength.KEY, Setting.RUNNING):
                yield Hit(*match.span(1), "secret")
