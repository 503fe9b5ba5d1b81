"""Describe what was found in a text, for the audit to ask about."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mkdocs_agent_memory.model.occurrence import Occurrence
from mkdocs_agent_memory.model.paths import digest
from mkdocs_agent_memory.model.text import MASKED, Text
from mkdocs_agent_memory.privacy.masking import Hit
from mkdocs_agent_memory.privacy.repeats import Repeats

_AROUND = 120
_BLANK = "\0"
_BLANKS = re.compile(f"{_BLANK}+")
# A number, or a long word with a symbol, may repeat a secret. Stored ids depend on this pattern.
_PLAIN_WORD = re.compile(r"""\D{1,7}|[(\[`'"]*[^\W\d_]+[)\]`'".,:;]*""")


def blanked(text: str, hits: Iterable[Hit]) -> str:
    """With a filler of the same length in place of each hit. The hits are in order."""
    pieces, position = [], 0
    for hit in hits:
        pieces += [text[position : hit.start], _BLANK * (hit.end - hit.start)]
        position = hit.end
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


def repeats(text: Text, finder: Repeats, kinds: Mapping[str, str]) -> Iterator[Occurrence]:
    """Describe each place where cleaned text repeats a value. `kinds` has the kind of each."""
    hits: list[Hit] = []
    for start, end in finder.spans(text.value):
        if not hits or start >= hits[-1].end:
            hits.append(Hit(start, end, kinds[text.value[start:end]], certain=False))
    return occurrences(text, hits) if hits else iter(())
