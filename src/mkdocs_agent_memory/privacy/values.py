"""Follow a masked value: the key that approves it, its repeats, and each place for the audit.

The keys are stored, so they must never change. Repeats are sought because a value often stands
elsewhere without the words around it that gave it away.
"""

import hashlib
import html
import ipaddress
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

import ahocorasick

from mkdocs_agent_memory.core.report import Occurrence
from mkdocs_agent_memory.core.settings import Policy
from mkdocs_agent_memory.core.text import MASKED, Edit, Text
from mkdocs_agent_memory.core.urls import digest
from mkdocs_agent_memory.masking import EMAIL, IP_ADDRESS, PHONE, Hit

NAME = "name"
DETAILS = (EMAIL, IP_ADDRESS, PHONE, NAME)
"""The kinds of personal detail."""
GUESSED = "guessed encoding"
"""The kind of a whole file that is not Unicode. All other kinds to approve are suspects."""

_PRIVATE_IPV4 = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16")
_PRIVATE_IPV6 = ("fc00::/7", "fe80::/10")
_PRIVATE_RANGES = tuple(map(ipaddress.ip_network, _PRIVATE_IPV4 + _PRIVATE_IPV6))

# A plain word is left out: `password: postgres` must not mask each mention of the database.
# A number must be as long as a telephone's.
_DISTINCT = re.compile(
    r"(?=.*[^\W\d_])(?=.*[\d!#$%&*+=?@^])\S{8,200}|\+?(?:[ ().-]*\d){9,40}"
    r"|(?=.{16})[A-Za-z]+(?:[_-][A-Za-z]+){2,}"
)

_AROUND = 120
_BLANK = "\0"
_BLANKS = re.compile(f"{_BLANK}+")
# A number, or a long word with a symbol, may repeat a secret. Stored ids depend on this pattern.
_PLAIN_WORD = re.compile(r"""\D{1,7}|[(\[`'"]*[^\W\d_]+[)\]`'".,:;]*""")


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


def is_approved(policy: Policy, kind: str, value: str) -> bool:
    key = value_key(kind, value)
    is_listed = not policy.approved.isdisjoint((key, group_of(kind, value), kind))
    return (is_listed or option_for(policy, kind) is False) and key not in policy.overruled


def option_for(policy: Policy, kind: str) -> bool | None:
    """Return what `mask` says of a whole kind: True to mask it, False to publish it."""
    return {EMAIL: policy.emails, IP_ADDRESS: policy.ip_addresses}.get(kind)


def value_key(kind: str, value: str) -> str:
    """Hash a value, the same however a detail is spelt. It is written down only once approved."""
    if kind == PHONE:
        value = re.sub(r"\D", "", value)
    elif kind in (EMAIL, IP_ADDRESS):
        value = _plain(value)
    return hashlib.sha256(f"approved {value}".encode(errors="surrogatepass")).hexdigest()[:32]


def group_of(kind: str, value: str) -> str | None:
    """Return the domain of an e-mail address, or the private range of an IP address."""
    if kind == EMAIL:
        domain = _plain(value).rpartition("@")[2]
        return domain if re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", domain) else None
    try:
        address = ipaddress.ip_address(value) if kind == IP_ADDRESS else None
    except ValueError:  # joined with a detail that overlaps it
        return None
    return next((str(one) for one in _PRIVATE_RANGES if address and address in one), None)


def blanked(text: str, spans: Iterable[Hit | Edit], filler: str = _BLANK) -> str:
    """Fill each span, so that no position moves. The spans must be in order, and may overlap."""
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], filler * (span.end - max(span.start, position))]
        position = max(span.end, position)
    return "".join(pieces) + text[position:]


def occurrences(text: Text, hits: Sequence[Hit]) -> Iterator[Occurrence]:
    whole, bare = text.value, blanked(text.value, hits)
    safe = blanked(whole, (hit for hit in hits if hit.certain))
    line, position, start, end, context = 0, 0, 0, -1, ""
    for hit in hits:
        line += whole.count("\n", position, hit.start)
        position = hit.start
        if hit.start > end:
            start, end = bare.rfind("\n", 0, hit.start) + 1, bare.find("\n", hit.end)
            end = len(bare) if end < 0 else end
            words = _BLANKS.sub(" ", bare[start:end]).split()
            context = digest(" ".join(filter(_PLAIN_WORD.fullmatch, words)))
        yield Occurrence(
            kind=hit.kind,
            is_certain=hit.certain,
            line=text.lines[line],
            context=context,
            before=_BLANKS.sub(MASKED, safe[max(start, hit.start - _AROUND) : hit.start]),
            value=whole[hit.start : hit.end],
            after=_BLANKS.sub(MASKED, safe[hit.end : min(end, hit.end + _AROUND)]),
        )


def repeated(text: Text, finder: Repeats, kinds: Mapping[str, str]) -> Iterator[Occurrence]:
    """Describe each place where cleaned text repeats a value. `kinds` has the kind of each."""
    hits: list[Hit] = []
    for start, end in finder.spans(text.value):
        if not hits or start >= hits[-1].end:
            hits.append(Hit(start, end, kinds[text.value[start:end]], certain=False))
    return occurrences(text, hits)


def _plain(address: str) -> str:
    """Lower an address, and undo the escapes of a URL, of HTML or of Markdown."""
    return unquote(html.unescape(address)).replace("\\", "").lower()
