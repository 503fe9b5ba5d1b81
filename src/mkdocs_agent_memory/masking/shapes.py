"""Tell by its characters alone whether a word looks like a password or a token."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SYLLABLES = re.compile(r"(?i)[^aeiouy\d]{0,3}(?:[aeiouy]{1,2}[^aeiouy\d]{0,4})++")
_STRAY_CAPITAL = re.compile(r"(?![AEIOU][a-z])[A-Z](?![a-z]*[aeiouy])(?![_-])|[a-z]\d[a-z]")
_PARTS = re.compile(r"[_.@+-]")
_JUDGED_LENGTH = 200

_DECORATED = re.compile(
    r"""(?: (?=.*[a-z]{2})(?=.*[A-Z])(?=.*\d)
        (?:[A-Z][A-Za-z\d]*[_-])?[A-Za-z\d]+(?:[_-]\d+)?(?:[!@\#$%^&][A-Za-z\d]*){1,4}
      | (?:[a-z]{4,}|[A-Z]{4,}(?!\$))(?:[!@$]\d{3,6}|\d{3,6}[!@\#$])!*      # in one case
      | (?=.*!)[A-Z][A-Za-z]{2,}(?:[!@\#$%&][A-Za-z]+){2,}                  # without a digit
      | ![A-Z][a-z]+\d[A-Za-z\d]*                                           # the symbol first
      | (?:[a-z]+[_-])+(?:pwd?|password|secret)(?:[_-][a-z]+)?[_-]\d{3,6}   # saying what it is
      | [A-Z][a-z]*(?:[0134][a-z]+)+\d{2,4}                                 # digits for letters
      | (?=\D*\d\D*$)(?=[^A-Z]*[A-Z][^A-Z]*$)(?:\w{6}-){2}\w{6}             # as Apple makes them
    )""",
    re.VERBOSE,
)
_NOT_DECORATED = re.compile(
    r"%[0-9A-F]{2}|@(?:v\d+|[0-9a-f]{7,}|[23]x)$|#L\d+$|&#|&[a-z]+$|[Ii]18n"
    r"|!(?:[A-Z]|\$[A-Z]{1,3}|\$?[A-Z]{1,3}\$)\d+$"  # a cell: `Sheet1!$A$2`
    r"|^(?:en|wl|ww|ib)(?:P\d{1,5})?p\d{1,3}(?:(?:[sfduciv]|np?)\d{1,3})+$"  # a network interface
    r"|[A-Za-z][@#]\d\d?$|\d%$"  # `React@18`, `Repo#7`
    r"|@\d+(?i:[kmg]?(?:hz|bps)|fps|ms|px)$|^\w{1,4}(?:\*\w{1,4}){2,}$"  # `60fps@60Hz`, `k2*a*N`
    r"|^(?i:issue|bug|ticket|pull|pr|build|run|step|task|item|case|order|line|rule)s?#"
)
_DRESSED = re.compile(
    r"""(?=.*[A-Za-z]{2})(?=.*\d)(?![a-z\d._-]+@[a-z])(?:
        [!@\#]?[A-Za-z\d]++(?:[._-][A-Za-z\d]+)*+(?:[!@\#$%^&*?][A-Za-z\d]*+|\+$)+
      | [!@\#$][A-Z][a-z]+\d+
      | [A-Z][a-z]+(?:[._-][A-Z][a-z]+)+[._-]?\d+
    )""",
    re.VERBOSE,
)
"""Words and digits with a symbol, or capitalised words and a number. Not `user@host2`."""
_GENERATED = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!@#$%^&*?~;])[!-~]{10,}")
_SHORT_RANDOM = re.compile(r"(?=.*[a-z].*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d!@#$%^&*]+")
_NAME_PART = r"[A-Z](?=[a-z]?[a-z]?[aeiou])[a-z]{2,}"
_IN_CAMEL_CASE = re.compile(rf"{_NAME_PART}[a-z]{{2}}|{_NAME_PART}.*{_NAME_PART}")
_NUMBERED = re.compile(
    r"(?=.*[a-z])(?:[A-Za-z]{4,14}[!@#$%&*._]?\d{2}|[A-Za-z]{3}\d{3}"
    r"|(?:[A-Za-z]{3,12}[_-]){1,3}(?:20\d\d(?![01]\d[0-3]\d)|123))\d{0,6}[!@#$%&*]*"
)
_TECHNICAL = re.compile(
    r"""(?: (?:hmac-)?sha|md|aes|rsa|[hre]s|ed|base|utf|u?int|[uifxvsk]|float|argon|pbkdf|oauth|ipv
          | ec|fido|bcrypt|poly|pkcs|n?varchar|bytes
          | (?:python|postgres|node|java|ubuntu|windows|phase|step)(?=\d{1,3}$)
        ) -?\d+(?:\.\d+)*[a-z]{0,3}(?:[-/_][a-z0-9]+){0,3}
      | \d+\+?-?(?:bits?|bytes?|char\w*|digits?|days?) | 0x[0-9a-f]{1,16} | 1password | 2fa | auth0
      | \d{4}-\d\d-\d\d(?:t[\d:.]+z?)? | v?\d+(?:\.\d+)+ | \d+[-/x,]\d+""",
    re.VERBOSE | re.IGNORECASE,
)
HEX = re.compile(r"[0-9a-f]+|[0-9A-F]+|0x[0-9a-fA-F]+")
UUID = re.compile(r"(?:[a-z]{2,4}[_-])?[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
"""Some vendors put a short prefix before it."""


def is_technical(word: str) -> bool:
    """Tell whether it is a version, a date, a size or a name such as `sha256`."""
    return _TECHNICAL.fullmatch(word) is not None


def looks_random(word: str, *, in_words: float = 0.6, piece_length: float = 20) -> bool:
    """Tell whether it breaks into the short pieces of generated text rather than into words.

    The limits are for the share of it that can be pronounced, and for the mean length of a piece.
    """
    pieces = _PIECE.findall(word[:_JUDGED_LENGTH])
    length = sum(map(len, pieces))
    if len(pieces) < 3 or length > piece_length * len(pieces):
        return False
    spoken = sum(len(piece) for piece in pieces if len(piece) > 3 and _SYLLABLES.fullmatch(piece))
    return spoken < in_words * length


def looks_like_password(word: str) -> bool:
    """Tell whether it needs no label: a word dressed in digits and symbols, or short and random."""
    if not 8 <= len(word) <= 40 or word.isalpha():
        return False
    has_shape = _DECORATED.fullmatch(word) or (
        _SHORT_RANDOM.fullmatch(word)
        and len(_PIECE.findall(word)) >= 5
        and not _IN_CAMEL_CASE.search(word)
        and looks_random(word, in_words=0.51, piece_length=2.45)
    )
    return bool(has_shape) and not (HEX.fullmatch(word) or _NOT_DECORATED.search(word))


def could_be_password(word: str) -> bool:
    """Tell whether it is likely one beside a label or an account, as a word with a number is."""
    if not 7 <= len(word) <= 40 or word.isalpha() or is_technical(word) or HEX.fullmatch(word):
        return False
    if _DRESSED.fullmatch(word) and not _NOT_DECORATED.search(word):
        return True
    is_plain = word.isalnum() and not word.isupper() and len(word) >= 8
    is_random = is_plain or _GENERATED.fullmatch(word)
    return bool(
        _NUMBERED.fullmatch(word)
        or looks_like_password(word)
        or (is_random and looks_random(word, in_words=0.4, piece_length=2.7))
    )


def looks_like_token(word: str) -> bool:
    """Tell whether it needs no label: a long run of random characters, after any prefix."""
    longest = _longest_part(word) if len(word) >= 16 else ""
    if len(longest) < 10 or HEX.fullmatch(longest):
        return False
    if _is_mixed(longest):
        return _is_scrambled(word) or _is_scrambled(longest)
    return len(longest) >= 30 and looks_random(longest, piece_length=5)


def could_be_token(word: str) -> bool:
    """Tell whether it is likely one beside a label, as hexadecimal digits or a UUID are."""
    longest = _longest_part(word)
    is_random = len(longest) >= 20 and not longest.isalpha() and looks_random(longest)
    return bool(is_random or UUID.fullmatch(word))


def _is_scrambled(word: str) -> bool:
    """Tell random letters from a name in camel case.

    A name has longer pieces, fewer capitals, or a syllable after each.
    """
    word = word[:_JUDGED_LENGTH]
    if len(word) < 16 or len(_STRAY_CAPITAL.findall(word)) < (1 if len(word) < 24 else 2):
        return False
    if len(word) >= 24:
        return looks_random(word, piece_length=3.4)
    in_names = sum(map(len, re.findall(_NAME_PART, word)))
    return 2 * in_names < len(word) and looks_random(word, piece_length=2.7)


def _longest_part(word: str) -> str:
    return max(_PARTS.split(word[:_JUDGED_LENGTH]), key=len)


def _is_mixed(word: str) -> bool:
    return word != word.lower() and word != word.upper()
