"""The words of a text that say what it is about, as numbers."""

import re
import unicodedata
from array import array
from zlib import crc32

MAX_TEXT = 3_000
"""Characters read of a body. A memory says what it is about early."""
_HEAD_WEIGHT = 3
_MAX_KNOWN_WORDS = 200_000

_FILLER = """
about above across actually after again against all already also always and another any anything
apply are around ask because been before being below between both but came can cannot come could did
didn does doesn doing don done down during each either else even ever every few first for from get
gets give goes going got had has have her here him his how however instead into isn its itself just
keep last least less let like made make makes many masked may means might more most much must need
needs never new next non nor not note nothing now off once one only onto other our out over own per
put rather really related said same say says see she should since some something still such take
than that the their them then there these they thing things this those though three through too two
under unless until use used user uses using very via want wants was way well were what when where
whether which while who whole why will with withheld within without won would yes yet you your
january february march april june july august september october november december
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ating|ated?|ates|y?ings?|ied|ies|ed|es|(?<!s)s|e|y)$")
# Scripts that put no spaces between words, and Hangul, whose words carry their particles.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+")
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_SPACES = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)


class _Vocabulary(dict[bytes, bytes]):
    """For each word, its terms as packed 32-bit numbers. Most words have one, or none."""

    def __missing__(self, word: bytes) -> bytes:
        if len(self) > _MAX_KNOWN_WORDS:
            self.clear()
        found = _terms_of(word.decode())
        self[word] = packed = array("I", [crc32(term.encode()) for term in found]).tobytes()
        return packed


_vocabulary = _Vocabulary()


def terms(head: str, body: tuple[str, ...]) -> bytes:
    """Packed 32-bit numbers, one for each use of a term. Those of `head` count several times."""
    return _packed(head[:MAX_TEXT]) * _HEAD_WEIGHT + _packed(" ".join(body)[:MAX_TEXT])


def _packed(text: str) -> bytes:
    words = text.encode(errors="replace").translate(_SPACES).split()
    return b"".join(map(_vocabulary.__getitem__, words))


def _terms_of(chunk: str) -> list[str]:
    if chunk.isascii():
        return _stems([chunk])
    chunk = unicodedata.normalize("NFKC", chunk).casefold()
    runs = _UNSPACED.findall(chunk)
    pairs = [run[at : at + 2] for run in runs for at in range(len(run) - 1)]
    spaced = "".join(
        char if unicodedata.category(char)[0] in "LMN" else " "
        for char in _UNSPACED.sub(" ", chunk)
    )
    # Hiragana alone is mostly grammar.
    return [pair for pair in pairs if not _HIRAGANA.fullmatch(pair)] + _stems(spaced.split())


def _stems(words: list[str]) -> list[str]:
    return [
        _ENDING.sub("", word)
        for word in words
        if len(word) > 2 and word not in _FILLER_WORDS and not word.isdigit()
    ]
