"""Split text into words, stems and terms. `site/assets/search-words.js` splits a query alike."""

import re
import unicodedata
from array import array
from functools import cache, lru_cache
from zlib import crc32

import Stemmer

from mkdocs_agent_memory.core.text import MASKED

_FILLERS = """
a about after again all also am an and any are aren as at be because been before being both but by
can cannot could couldn d did didn do does doesn doing don each for from had has have having he her
here him his how i if in into is isn it its just ll m may me might must my no nor not of on onto or
our ours re s shall she should shouldn so some such t than that the their them then there these they
this those though although to too until us ve very was wasn we were weren what when where whether
which while who whom whose why will with won would wouldn you your
al cómo con cuál cuándo de del dónde el en es está están hay la las lo los para por qué se un una y
à au aux avec ce dans des du est et il je le les nous où pas pour pourquoi qui quoi sur une
auf das dem den der ein eine für ich ist nicht und von warum wie wir zu
da em não onde um uma
а в где да до для же за и из или к как какие какой когда ли мы на не но о от по почему с у что это я
де з и коли куди ми та це чи чому що щоб як які який і
của để được gì không là nào như sao thì
את איך של למה מה על
الي علي عن في كيف لماذا ما ماذا من هل
什么 什麼 怎么 怎麼 如何 为什 為什 哪里 哪裡 是否 的 了 吗 嗎 です ます どう なぜ する
어떻게 어떤 어디 어디에 어디서 언제 왜 뭐 뭘 무엇 하나 하나요 있나 있나요 되나요 해 해야 하는
"""

_ENDINGS = """
s e y es d ed ing ings ly er ers al ion ions ation ations ate ated ates ating ment ments able ity
ive ies ied ily ning ned ping ped ting ted ging ged ling led ming med
а я ы и і у ю е о ь й ом ем ой ей ов ах ях ам ям ия ию ии ая ое ые ый ть ти ами ого
은 는 이 가 을 를 에 의 도 로 와 과 만 에서 에는 으로 부터 까지
하기 하는 하면 하고 해야 해서 할 한 되어 되는 되지 하나요 되나요 합니다
"""
ENDINGS = tuple(sorted(_ENDINGS.split(), key=len))
"""A word that is not in the index is looked up without these, so readers need no stemmer."""

_SCRIPTS = (
    ("a", "{", Stemmer.Stemmer("english", 0), None),
    ("а", "ӿ", Stemmer.Stemmer("russian", 0), 6),  # cut short, it serves Ukrainian and others too
    ("ء", "ۿ", Stemmer.Stemmer("arabic", 0), None),
)
"""A range of first letters, its stemmer, and the longest stem."""

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa"
    "\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
"""Scripts with no spaces between words, and Hangul, whose words carry their particles."""

UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
MAX_WORD = 48
EXACT = "~"
"""Starts the word under which a term is found with its signs or accents."""

# Accents (but the one of й), Hebrew and Arabic vowels, and invisible marks and fillers.
_IGNORED = re.compile(
    "(?<![иИ])\u0306|[\u0300-\u0305\u0307-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0640\u064b-\u065f\u0670\u115f\u1160\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_PLAIN_LETTERS = str.maketrans("đĐðÐłŁøØıςةىیک", "dDdDlLoOiσهييك") | str.maketrans(
    {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ʼ": " "}
)
_SIGNS_TO_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_.-#+$@" else 32
    for byte in range(256)
)
_NOT_IN_WORD = re.compile(r"[^\w .-]")
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z0-9])(?=.[a-z]{2}))")

_LETTER = "a-zß-öø-ʯ\u0300-\u04ffḀ-ῼ"
_TERM = re.compile(
    rf"""[0-9]++(?:\.[0-9]++)*+                           # a version, without its `v`
    | (?:(?<=\.[0-9])|(?<=\.[0-9][0-9])) -[a-z]++\.?[0-9]++ (?!\.[0-9])  # its -beta.2
    | (?<![{_LETTER}0-9_.+#-]) (?:
        (?:--?|__|[$@]) [a-z][a-z0-9]*+(?:[-_.][a-z0-9]++)*+  # a flag, __init__, $PATH, @types
      | \.[a-z]++                                         # .NET, .env
      | [a-z]++\+\+ | [a-z]\#                             # C++, C#
    ) | [{_LETTER}]++""",
    re.VERBOSE,
)
_CAPITAL_FLAG = re.compile(r"-[A-Z](?![A-Za-z0-9])")
_NAME_IN_TERM = re.compile(r"\b[A-Za-z]{2,}+(?=[0-9]++\.[0-9])|(?<=[A-Z])\.[A-Z]{2,}+\b")
"""The `python` of `python3.11`, and the `.NET` of `ASP.NET`."""
_HINT_OF_TERM = re.compile(r"[.#+$@_-](?:(?<=[#+])|(?<!..)|(?<=[0-9]\.)[0-9]|(?<=[A-Z]\.)[A-Z])")
_VERSION_MARK = re.compile(r"(?<![^ ])v(?=[0-9])")


def _fold(text: str) -> str:
    if text.isascii():
        return text
    bare = unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text)))
    return bare if bare.isascii() else bare.translate(_PLAIN_LETTERS)


_WRITTEN_FILLERS = frozenset(_FILLERS.split())
FILLERS = frozenset(_fold(_FILLERS).split())
"""Words that say nothing about a memory, as `words` gives them."""

_IDLE = FILLERS | {"apply", "masked", "withheld"}
_TELLING_PAIR = re.compile(rf"(?![\u3040-\u309f]+$)[{UNSPACED}]{{2}}")
"""Hiragana alone is mostly grammar."""


@cache
def stem(word: str) -> str:
    """Return a word's stem, by the stemmer of the commonest language in its script."""
    for first, last, stemmer, longest in _SCRIPTS:
        if first <= word < last and word not in FILLERS:
            return str(stemmer.stemWord(word))[:longest] or word
    return word


def base_form(stem: str) -> str:
    """Return a stem's words without their `ENDINGS`: `retr`, for `retry` and `retries`."""
    return stem.removesuffix("i") if len(stem) > 3 and stem[0] != EXACT else stem


def words(text: str) -> str:
    """Return the words under which a text is found, with spaces between them.

    An identifier gives its parts and itself: `maxIdle` and `max_idle` give `max idle maxidle`.
    Unspaced text gives each character with the next, which finds any part of it with no dictionary.
    A term that this changes gives one of its `exact_words` too.
    """
    text = text.replace(MASKED, " ")  # or one query would list the files that hold credentials
    return " ".join(filter(None, map(_indexed, _between_signs(text))))


def split(text: str) -> list[list[str]]:
    """Return the parts of each word or identifier, and each unspaced run as a single part."""
    return [parts for chunk in _chunks(text) if (parts := _parts(chunk))]


def pieces(text: str) -> list[str]:
    """Split a text where no identifier and no exact word can go on."""
    return [piece.decode() for piece in _between_signs(" ".join(UNSPACED_RUN.split(text)))]


def exact_words(piece: str) -> list[str]:
    """Return a word for each term that is more than its bare letters: `~2.14.3`, `~c#`, `~thẻ`."""
    if flag := _CAPITAL_FLAG.match(piece):  # `-D` is not `-d`
        return [EXACT + flag[0]]
    terms = _TERM.findall(unicodedata.normalize("NFC", piece).lower())
    return [EXACT + term[:MAX_WORD] for term in terms if not _is_bare(term)]


def pairs(run: str) -> list[str]:
    """Return each character joined to the next. The last one stands alone."""
    return [*map(str.__add__, run, run[1:]), run[-1]]


def whole(parts: list[str]) -> str:
    return "".join(parts)[:MAX_WORD]


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """Return the word under which a page is found by the whole of one of its names."""
    return "=" + "".join(part for parts in split(name) for part in parts)


def in_order(text: str) -> str:
    """Return a text in a form that holds the same form of each phrase in it."""
    spaced = UNSPACED_RUN.sub(lambda run: " ".join(run[0]), " ".join(_chunks(text)))
    return f" {without_v(' '.join(_parts(spaced.lower())))} "


def without_v(words: str) -> str:
    """Take the `v` off each version among some words."""
    return _VERSION_MARK.sub("", words)


def terms(text: str) -> bytes:
    """Return 32 bits for each telling word. The terms of two texts can be joined with `+`."""
    return terms_of_words(words(text))


def terms_of_words(split: str) -> bytes:
    """Return the `terms` of a text that `words` has split already."""
    return array("I", filter(None, map(_term, split.split()))).tobytes()


def _is_bare(term: str) -> bool:
    return term.isalnum() if term.isascii() else _fold(term) == term.replace("ς", "σ")


def _between_signs(text: str) -> list[bytes]:
    """Split at the ASCII signs that join no identifier. Bytes do that far faster than a pattern."""
    spaced = text.encode(errors="replace").translate(_SIGNS_TO_SPACES)
    return spaced.replace(b"$", b" $").replace(b"@", b" @").split()


def _chunks(text: str) -> list[str]:
    """Split a text into words, identifiers and unspaced runs, folded but for their case."""
    kept = _NOT_IN_WORD.sub(_instead_of, _fold(text))
    return " ".join(UNSPACED_RUN.split(kept)).split()


def _instead_of(match: re.Match[str]) -> str:
    category = unicodedata.category(match[0])
    return match[0] if category[0] == "M" else "" if category == "Cf" else " "


def _parts(chunk: str) -> list[str]:
    spaced = chunk if chunk.islower() else _HUMP.sub(" ", chunk).lower().replace("ς", "σ")
    return spaced.replace("_", " ").replace(".", " ").replace("-", " ").split()


@cache
def _indexed(piece: bytes) -> str:
    """Return the words of one piece. Folding is slow, so it is skipped where it changes nothing."""
    if (shorter := piece.rstrip(b"_.-")) != piece:
        return _indexed(shorter)
    text = piece.decode()
    if piece.isascii() and not _HINT_OF_TERM.search(text):
        return _of_word(text)
    if UNSPACED_RUN.fullmatch(text) and unicodedata.is_normalized("NFKC", text):
        return " ".join(pairs(text))
    found = (" ".join(pairs(c)) if UNSPACED_RUN.match(c) else _of_word(c) for c in _chunks(text))
    exact = (word for word in exact_words(text) if word[1:] not in _WRITTEN_FILLERS)
    names = (EXACT * (name[0] == ".") + name.lower() for name in _NAME_IN_TERM.findall(text))
    return " ".join(filter(None, (*found, *exact, *(name[:MAX_WORD] for name in names))))


def _of_word(chunk: str) -> str:
    if chunk[:1] in ("v", "V") and chunk[1:].isdecimal():  # a version of one number
        return f"v{chunk[1:MAX_WORD]} {chunk[1:MAX_WORD]}"
    if chunk.isalnum() and chunk.islower():
        return chunk[:MAX_WORD]
    parts = _parts(chunk)
    if len(parts) < 2:
        return whole(parts)
    return " ".join([part[:MAX_WORD] for part in parts]) + " " + whole(parts)


@cache
def _term(word: str) -> int:
    tells = not word.isdecimal() if len(word) > 2 else _TELLING_PAIR.match(word)
    return crc32(stem(word).encode()) if tells and word not in _IDLE and word[0] != EXACT else 0
