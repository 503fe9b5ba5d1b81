"""Judge whether a value could be a secret, given how firmly its context says so."""

import re
from enum import Enum, auto

from mkdocs_agent_memory.model.text import MASKED


class Strength(Enum):
    """What a label promises about its value."""

    PASSWORD = "password"  # chosen by a person, so any word may be one
    SECRET = "secret"  # `client_secret`, `api_key`
    TOKEN = "token"  # also a word of parsers and language models
    KEY = "key"  # mostly of maps, caches and databases
    PIN = "PIN"  # also of chips and versions, so only digits count


class Setting(Enum):
    """How clearly a value is set apart from the words around it."""

    LITERAL = auto()  # quoted, `NAME=value`, or in a URL
    ALONE = auto()  # ends its line, cell or sentence
    RUNNING = auto()  # other words follow, or nothing but a space leads to it


_PLACEHOLDER = re.compile(
    r"""
      <.*> | [<(\[{][a-z_ .-]+[>)\]}]* | \][@\]].* | (?:%s\W?)+
    | \[.*\] | \{.*\} | \(.*\) | ‹.*› | %\w+% | %(?:\(\w+\))?[sdvq]
    | (?:\$\{|\$\(|\{\{|<%|\#\{).* | \$(?:env:\w+|\d|(?-i:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*))
    | [\W_]* | x+ | .*(?:xxxx|\*\*\*|\.\.\.|…|•••).* | __\w+__
    | (?:.*[\W_])?(?:your|example|placeholder|redacted|dummy|change[_-]?me|replace[_-]?me|todo)
      (?:[\W_].*)?
    | your.*(?:key|token|secret|password)(?:here)? | .*[_-]here
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""
      [A-Za-z_][\w.:]*(?:\(\)?|[(\[](?:["'$&].*|[A-Za-z_.]*(?:[)\],(:-].*)?))  # a call or look-up
    | [&*]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?                       # an attribute
    | (?:process\.env|env|secrets|vars?|config|settings|self|this)\.[\w.]+
    | [A-Z][A-Z0-9]*(?:\\?_[A-Z0-9]+)*\\?_[A-Z]+\d?                       # a variable's name
    | (?:~|\.\.?|\$\w+)/.* | /Users/.* | /[a-z.][a-z0-9_.-]*(?:/[\w.-]*)* | [A-Z]:\\.*
    | [a-z_.-]+(?:/[a-z0-9_.-]+)+/? | \.[a-z.]+
    | [\w./-]+\.(?:md|json|ya?ml|toml|txt|env|pem|key|py|go|[jt]sx?|rs|kt|java|cs|sh)(?::[\d-]+)?
    | [a-z][a-z0-9+]*://.* | (?:arn|vault|env|file|ssm):.* | --[a-z][a-z0-9-]*(?:=.*)?
    | _[a-z_]+
    | \[\[.* | \[[^\]]*\]\(.* | \[\][a-z]+ | [A-Za-z]+<[A-Za-z].* | [a-z]{3,}\?
    """,
    re.VERBOSE,
)
_NAME_OF_SECRET = re.compile(
    r"(?:[a-z]+[_-])*(?:password|passwd|pass|pwd|pw|secret|token|key)s?(?:[_-][a-z]+)*"
    r"|[a-z]+(?:[A-Z][a-z]+)*(?:Password|Secret|Token|Key)|PASSWORD|PASS|SECRET|TOKEN|KEY"
)
_TECHNICAL = re.compile(
    r"(?:sha|md|aes|rsa|[hre]s|ed|base|utf|u?int|[uif]|float|argon|pbkdf|oauth|x|v|ipv|s|k|ec|fido)"
    r"-?\d+(?:\.\d+)*[a-z]{0,2}(?:[-/][a-z0-9]+){0,3}|\d+\+?-?(?:bits?|bytes?|char\w*|digits?|days?)"
    r"|1password|2fa|auth0|\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?|v?\d+(?:\.\d+)+|\d+[-/]\d+",
    re.IGNORECASE,
)
_ORDINARY = frozenset(
    re.findall(
        r"\S+",
        """
        true false yes none null nil undefined empty blank unset n/a tbd unknown default same
        str string bytes bool boolean int integer number text any object varchar char secretstr
        optional mandatory necessary needed wrong correct incorrect right valid invalid bad good
        fine okay weak strong long short secure insecure safe unsafe secret private public
        sensitive random unique different new old stale current present absent gone lost known
        set reset sent kept held read shown hidden given taken written chosen forgotten broken
        plain plaintext cleartext clear hash bcrypt scrypt there here elsewhere below above
        this that these those the not never always only also still now then too see ask use via
        from with for and env vault keychain keyring bitwarden lastpass keepass prompt stdin
        value field input input_field password username user name login email change policy
        manager auth basic bearer oauth write inherit include omit same-origin enough one
        success failure fail error pass done off static dynamic per local remote important
        """,
    )
)
_INFLECTED = re.compile(r"[a-z-]{2,}(?:ed|ing|ly|able|ible|tion|ment|less|ive|ous|only|specific)")
_WORDS = re.compile(r"[^\W\d_]+(?:[-_/'’][^\W\d_]+)*")
_NAMING = re.compile(r"[_/]|cred|cert|tls|conf|auth|env|api|db|prod|stag|dev|admin|secret|store")
"""Signs that a secret is being named, as in `secret: db-credentials`."""
_PIN = re.compile(r"\d{4,12}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_HASH_OR_UUID = re.compile(
    r"(?:sha\d+[:-].*)|[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE
)
_JUDGED_LENGTH = 200


def is_placeholder(value: str) -> bool:
    return MASKED in value or _PLACEHOLDER.fullmatch(value[:_JUDGED_LENGTH]) is not None


def looks_random(value: str) -> bool:
    """Whether it breaks into the short pieces of generated text rather than into words."""
    value = value[:_JUDGED_LENGTH]
    pieces = _PIECE.findall(value)
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and _is_pronounceable(piece))
    return len(pieces) > 2 and in_words < 0.6 * sum(map(len, pieces))


def _is_pronounceable(piece: str) -> bool:
    return 0.2 <= sum(letter in "aeiouy" for letter in piece.lower()) / len(piece) <= 0.7


def is_secret(value: str, strength: Strength, setting: Setting) -> bool:
    if len(value) < 3 or MASKED in value:
        return False
    value = value[:_JUDGED_LENGTH]
    if (
        value.lower() in _ORDINARY
        or is_placeholder(value)
        or _REFERENCE.fullmatch(value)
        or _TECHNICAL.fullmatch(value)
        or _NAME_OF_SECRET.fullmatch(value)
    ):
        return False
    if strength is Strength.PASSWORD:
        return _is_password(value, setting)
    if strength is Strength.PIN:
        return _PIN.fullmatch(value) is not None
    if " " in value:
        is_phrase = strength is Strength.SECRET and setting is Setting.LITERAL
        return is_phrase and _is_password(value, Setting.ALONE)
    if not value.isascii():
        return False
    if strength is Strength.KEY:
        return len(value) >= 20 and _is_generated(value) and not _HASH_OR_UUID.fullmatch(value)
    if strength is Strength.SECRET and setting is not Setting.RUNNING:
        is_name = _WORDS.fullmatch(value) and (
            _NAMING.search(value) or _INFLECTED.fullmatch(value) or not value.islower()
        )
        is_chosen = len(value) >= 8 and (setting is Setting.LITERAL or not is_name)
        return is_chosen or _is_generated(value)
    return _is_generated(value)


def _is_generated(value: str) -> bool:
    if _WORDS.fullmatch(value):
        return len(value) >= 16 and not value.islower() and looks_random(value)
    return len(value) >= 10 and any(map(str.isalpha, value)) and looks_random(value)


def _is_password(value: str, setting: Setting) -> bool:
    if " " in value:
        words = value.lower().split()
        if setting is Setting.LITERAL:
            return sum(word in _ORDINARY for word in words) < 2
        # Unquoted, only a string of words with no grammar in it is taken for a passphrase.
        plain = sum(word in _ORDINARY or bool(_INFLECTED.fullmatch(word)) for word in words)
        return setting is Setting.ALONE and len(words) > 3 and plain <= len(words) // 6
    if setting is Setting.LITERAL:
        return True
    if value.isdigit():
        return len(value) >= (4 if setting is Setting.ALONE else 6)
    if not _WORDS.fullmatch(value):
        is_mixed = any(character in "0123456789!@#$%^&*+=" for character in value)
        return setting is Setting.ALONE or (len(value) >= 6 and value.isascii() and is_mixed)
    if setting is Setting.RUNNING:
        return len(value) >= 10 and not value.islower() and looks_random(value)
    return len(value) >= 4 and value.isascii() and not _INFLECTED.fullmatch(value.lower())
