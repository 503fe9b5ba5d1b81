"""Suspect a word for its shape: a telling one anywhere, and a weaker one near a label."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_agent_memory.masking import shapes
from mkdocs_agent_memory.masking.labels import Label, Strength
from mkdocs_agent_memory.masking.spans import POSSIBLE_PASSWORD, POSSIBLE_TOKEN, WHOLE, Hit
from mkdocs_agent_memory.masking.values import Setting, is_placeholder, is_secret

_BASE64 = re.compile(r"\**([A-Za-z0-9+/]{32,}+={0,2})[.*]*")
_LOCATION = re.compile(r"\\|^[~.]*/|/.*/|\.[A-Za-z][a-z\d]{0,9}(?![^\W_])|@\d+\.\d|%2[02F]")
"""A path, a file name, a host or an attribute."""
_PART = re.compile(r"(?:[^:=&?]|&(?!\w{1,30}=))+(?:==?[.*]*$)?")
_IN_QUERY = re.compile(r"(?<==)(?![\da-f-]+\b)[\w-]{24,}(?![^&#.])")
_WORD = re.compile(
    r"(?:(?<![^\s`])!)?[A-Za-z\d](?:[\w!@#$%^&+=~-]|\*(?=[\w!])|\.(?=[\w-]{16})){5,}(?<![_~])"
)
_NAMED = re.compile(
    r"(?:(?i:(?<![a-z])(?:[gu]?u?ids?|sid|user(?:name)?|host|commit|trace|session|tenant|branch|build"
    r"|version|model|folder|video|name|nonce|address|wallet|pub(?:lic)?(?:[ _-]?key)?|site[ _-]?key"
    r"|sha\d*|ssh-\w+|nistp\d+|cursor|serial|workflow))|[a-z]I[dD]s?)(?: is)?[^\w,]{0,6}$"
    r"|base64,$|\s@$"
)
_IDENTIFIER = re.compile(
    r"(?:req|msg|toolu|call|price|prod|cus|sub|acct|evt|pi|ch|in|user|org|team|prj|proj|dpl|file|run"
    r"|asst|thread|session|chatcmpl|resp|wf|trig|env|pk|phc|sha\d+)[_-].*|(?:AC|UC|PL|0x|Qm|baf).{20,}"
    r"|1[\w-]{32}|1[\w-]{43}"  # of a file in Google Drive
)
_OF_HASHES = re.compile(
    r"(?i)hash(?!lib)|sum\b|digest|sha-?\d|md5|etag|fingerprint|commit|(?<![a-z])ids?\b"
)
_LONG = re.compile(r"[^\W_]{32,}|[a-z]{2,12}(?:_[a-z\d]{2,8})?_[^\W_]{24,}|.*[^\W_]{48}.*")
_IN_IDS = re.compile(r"[\w+/=.~-]+")
_OF_IDS = re.compile(r"\bI[Dd]s?\b(?!.*(?i:pass|pw|secret|token|key))[^\n.,;/]*$")
_STARTS_CELL = re.compile(r"\|[ `*]*$")
_TABLE = re.compile(r"(?m)^(\|.*)\n\|[ :|-]+\r?\n(?:\|.*\n)*+(\|.*)\Z")
_VIDEO_ID = re.compile(r"\w{10}[AEIMQUYcgkosw048]")  # 64 bits in Base64
_COLUMNS = re.compile(r"!\$?[A-Z]{1,3}\$?\d*:\$?[A-Z]")  # `Sheet1!$A:$E`
_COMMIT = re.compile(r"(?:.*[@+])?[0-9a-f]{40}")
_PACKED_UUID = re.compile(r"\w{12}[478]\w{3}[89ab]\w{15}")
_DIGITS = re.compile(r"\d{6}|(?!20\d\d[01])\d{8}")
_ACCOUNT_BEFORE = re.compile(
    r"(?:(?:\w@[\w.-]+|\b(?i:admin|root))`?(?: \([^()]+\):| ?[,|—–→-])|in as \S+ with) [`*]*$"
)
_WHOLE = re.compile(rf"""[ |`"'](?=\S{{0,39}}\d)({WHOLE})""")
_BREAK = re.compile(r"[.。!?]\s|\n")
_HEAD = re.compile(r"[^\n]{0,40}(?<=[:：*])\s*?\n|\r?\n")
_NEXT_BLOCK = re.compile(r"\S[ \t\r]*\n[ \t\r]*\n(?=\S)(?![-*+] |`)|\n#")
_LONGEST = 44
_REACH = 100
_REACH_BELOW = 600
_REACH_IN_TABLE = 2000


def find(text: str, runs: Iterable[tuple[int, int]], labels: Sequence[Label]) -> Iterator[Hit]:
    """Find the suspects. `runs` are the stretches without spaces, quotes or brackets to search."""
    yield from _whole_values(text, labels)
    for start, end in runs:
        for first, last in _words(text, start, end):
            if (word := text[first:last]).isalpha() and len(word) < 16:
                continue  # too short for a token, and too plain for a password
            kind = _by_label(text, first, last, labels) or _by_shape(text, first, last)
            if kind and not is_placeholder(word) and not _is_id(text, first, last):
                yield Hit(first, last, kind, certain=False)


def _whole_values(text: str, labels: Sequence[Label]) -> Iterator[Hit]:
    """Find values near "password" or "credentials", which may hold a dot, a star or a bracket."""
    position = 0
    for label in labels:
        if label.may_be_password:
            start = max(position, label.start - _REACH)
            for value in _WHOLE.finditer(text, start, label.end + _REACH_BELOW):
                word, (first, position) = value[1], value.span(1)
                if (
                    not (word.isalnum() and word.islower())
                    and shapes.could_be_password(word)
                    and is_secret(word, Strength.PASSWORD, Setting.ALONE)
                    and any(one.may_be_password for one in _near(text, first, position, labels))
                    and not _is_id(text, first, position)
                ):
                    yield Hit(first, position, POSSIBLE_PASSWORD, certain=False)
            position = max(position, label.end + _REACH_BELOW - _LONGEST)


def _words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if "://" in text[start:end]:  # its path names a document, but a parameter may open it
        if text.count("&", start, end) < 4:
            yield from map(re.Match.span, _IN_QUERY.finditer(text, start, end))
        return
    for part in _PART.finditer(text, start, end):
        data = _BASE64.fullmatch(part[0])
        if data and shapes.looks_random(data[1], in_words=0.45, piece_length=2.8):
            yield part.start() + data.start(1), part.start() + data.end(1)
        elif not _LOCATION.search(part[0]):
            yield from map(re.Match.span, _WORD.finditer(text, *part.span()))


def _by_shape(text: str, start: int, end: int) -> str | None:
    word = text[start:end]
    if shapes.looks_like_token(word):
        return POSSIBLE_TOKEN
    is_password = shapes.looks_like_password(word) and not (
        _VIDEO_ID.fullmatch(word) or _COLUMNS.search(text, start, end + 3)
    )
    return POSSIBLE_PASSWORD if is_password else None


def _is_id(text: str, start: int, end: int) -> bool:
    """Tell whether its prefix, the words before it or its column's heading call it a name."""
    word, before = text[start:end], text[max(0, start - 40) : start]
    if not _IN_IDS.fullmatch(word):
        return False
    is_named = _NAMED.search(before) or (len(word) < 24 and _OF_IDS.search(before))
    if not is_named and _STARTS_CELL.search(before):
        is_named = _NAMED.search(_heading(text, start).partition("/")[0])  # `Password / ID`
    return bool(is_named or _IDENTIFIER.fullmatch(word))


def _heading(text: str, position: int) -> str:
    """Return the heading of the table column that holds this position, if any."""
    if not (table := _TABLE.search(text, max(0, position - _REACH_IN_TABLE), position)):
        return ""
    column = table[2].count("|")
    return "".join(table[1].split("|")[column : column + 1]).strip()


def _by_label(text: str, start: int, end: int, labels: Sequence[Label]) -> str | None:
    word = text[start:end]
    if len(word) >= 20 and shapes.could_be_token(word):
        around = text[max(0, start - 60) : end + 16]
        if _OF_HASHES.search(around) or _COMMIT.fullmatch(word):
            return None
        near = {label.strength for label in _near(text, start, end, labels)}
        if shapes.UUID.fullmatch(word):
            return POSSIBLE_TOKEN if near - {Strength.KEY} else None
        is_long = _LONG.fullmatch(word) and not _PACKED_UUID.fullmatch(word)
        return POSSIBLE_TOKEN if near or is_long else None
    if not (shapes.could_be_password(word) or _DIGITS.fullmatch(word)):
        return None
    if _ACCOUNT_BEFORE.search(text[max(0, start - 60) : start]) and not word.isdigit():
        return POSSIBLE_PASSWORD
    is_near = any(label.strength is Strength.PASSWORD for label in _near(text, start, end, labels))
    return POSSIBLE_PASSWORD if is_near else None


def _near(text: str, start: int, end: int, labels: Sequence[Label]) -> Iterator[Label]:
    """Yield the labels in the same sentence, and one that heads the block."""
    at = bisect(labels, (start,))
    for label in labels[max(0, at - 3) : at + 2]:
        left, right = (label.end, start) if label.start < start else (end, label.start)
        if 0 <= right - left <= _REACH and not _BREAK.search(text, left, right):
            yield label
        elif label.end < start < label.end + _REACH_BELOW:
            head = _HEAD.match(text, label.end, start)
            if head and not _NEXT_BLOCK.search(text, head.end(), start):
                yield label
