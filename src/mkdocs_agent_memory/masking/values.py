"""Judge whether a value is a secret, given how firmly its context says so."""

import re
from enum import Enum, auto

from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.masking import shapes
from mkdocs_agent_memory.masking.labels import Strength
from mkdocs_agent_memory.masking.spans import POSSIBLE_PASSWORD, POSSIBLE_TOKEN, Hit

_PLACEHOLDER = re.compile(
    r"""
      <.*> | [<(\[{][a-z_ .-]+[>)\]}]* | \][@\]].* | (?:%s\W?)+
    | \[.*\] | \{.*\} | \(.*\) | ‹.*› | %\w+% | %(?:\(\w+\))?[sdvq]
    | (?:\$\{|\$\(|\{\{|<%|\#\{).* | \$(?:env:\w+|\d|(?-i:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*))
    | [\W_]* | x+ | .*(?:xxxx|\*\*\*|\.\.\.|…|•••).* | __\w+__
    | your.*(?:key|token|secret|pass(?:word)?)(?:here)?
    | .*(?:[ _-]here(?:[ ].*)?|[_-]xxx|example(?:key)?) | 0{12,}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"(?i)(?<![^\W_])(?:your|example|placeholder|redacted|dummy|(?:change|replace)[_-]?me|todo)"
    r"(?![^\W_])"
)
"""Marks a placeholder, unless it is dressed as a password: `ChangeMe#2031` tends to stay in use."""
_REFERENCE = re.compile(
    r"""
      [A-Za-z_][\w.:]*(?:\(\)?|[(\[](?:["'$&].*|[A-Za-z_.]*(?:[)\],(:-].*)?))  # a call or look-up
    | [&*]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?                       # an attribute
    | (?:process\.env|env|secrets|vars?|config|settings|self|this)\.[\w.]+
    | [A-Z][A-Z0-9]*(?:\\?[_/][A-Z0-9]+)*\\?_[A-Z]+\d?                     # a variable's name
    | (?:~|\.\.?|\$\w+)/.* | /Users/.* | /[a-z.][a-z0-9_.-]*(?:/[\w.-]*)* | [A-Z]:\\.*
    | [a-z_.-]+(?:/[a-z0-9_.-]+)+/? | \.[a-z.]+
    | [\w./-]+\.(?:md|json|ya?ml|toml|txt|env|pem|key|py|go|[jt]sx?|rs|kt|java|cs|sh)(?::[\d-]+)?
    | localhost:\d+ | \d>.* | os\.environ/.* | \$[a-z_]+\] | [A-Za-z]+Controller@\w+
    | [a-z][a-z0-9+]*://.* | (?:arn|vault|env|file|ssm|SHA256):.* | --[a-z][a-z0-9-]*(?:=.*)?
    | _[a-z_]+(?:[A-Z][a-z]{2,})* | [A-Z]+(?:-[A-Z]+){2,} | [a-z]{3,}\?     # other names
    | \[\[.* | \[[^\]]*\]\(.* | //.* | -{4}.*                                # a link or a key block
    | \[\][a-z]+ | [A-Za-z]+<[A-Za-z].* | (?:[a-z]+|[A-Z]+)\([\w\[\], ]+\)    # a type
    | [A-Za-z][\w-]{3,}=(?:[A-Z]?[a-z]+|".*") | [a-z]+(?:[_-][a-z]+)+=[^=]+ # another setting
    | [(\[]\d+(?:-[a-z]+)? | \$\d+[.-]\d.*                                    # a number
    | \*[._-].* | [a-z\d./_-]*[._/-]\*[a-z.*/]* | \\[A-Z].* | .*(?:\\\||\.\*$).*  # a glob or regex
    | .*(?:\s[|&]{1,2}\s|\s--?[a-z]|\$[({]).*                               # a piece of a command
    """,
    re.VERBOSE,
)
_NAME_OF_SECRET = re.compile(
    r"(?:[a-z]+[_-])*(?:password|passwd|pass|pwd|pw|secret|token|key)s?(?:[_-][a-z]+)*"
    r"|[a-z]+(?:[A-Z][a-z]+)*(?:Password|Secret|Token|Key)|PASSWORD|PASS|SECRET|TOKEN|KEY"
    r"|[a-z_.]+\.[a-z_]*(?:password|secret|token|key)\d"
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
        anonymous open
        """,
    )
)
_INFLECTED = re.compile(r"[a-z-]{2,}(?:ed|ing|ly|able|ible|tion|ment|less|ive|ous|only|specific)")
_WORDS = re.compile(r"[^\W\d_]+(?:[-_/'’][^\W\d_]+)*")
_NAMING = re.compile(r"[_/]|cred|cert|tls|conf|auth|env|api|db|prod|stag|dev|admin|secret|store")
"""Signs that a secret is being named, as in `secret: db-credentials`."""
_ASSIGNED = re.compile(r"""[A-Z]=["']?$""")
_TEMPLATE = re.compile(r"<\w.*>|\w\|\w+\||\}:|\w:\w+:")
_TIDY = re.compile(r"[\w!@#$%^&*+=?.~ -]+", re.ASCII)
_NUMBERED_NAME = re.compile(r"[a-z]+(?:[._-][a-z]+)*[._-]\d+")
_CHOSEN = (Strength.PASSWORD, Strength.PIN, Strength.CODE)
_PIN = re.compile(r"\d{4,12}|\d{3,6}(?: \d{3,6})+")
_JUDGED_LENGTH = 200


class Setting(Enum):
    """How clearly a value is set apart from the words around it."""

    LITERAL = auto()  # quoted, `NAME=value`, or in a URL
    ALONE = auto()  # ends its line, cell or sentence
    RUNNING = auto()  # other words follow, or nothing but a space leads to it


def judge_value(
    text: str, start: int, end: int, strength: Strength, setting: Setting
) -> Hit | None:
    """Return the hit for a value under a label. Plain words and loose ties give only a suspect."""
    value = text[start : min(end, start + _JUDGED_LENGTH)]
    if text.startswith("...", end) or not is_secret(value, strength, setting):
        return None
    is_assigned = _ASSIGNED.search(text[max(0, start - 3) : start]) is not None
    is_firm = (is_assigned or strength is not Strength.KEY) and not _STAND_IN.search(value)
    if is_firm and _is_real(value, strength, setting, is_assigned=is_assigned):
        return Hit(start, end, strength.value)
    kind = POSSIBLE_PASSWORD if strength in _CHOSEN else POSSIBLE_TOKEN
    return Hit(start, end, kind, certain=False)


def is_placeholder(value: str) -> bool:
    head = value[:_JUDGED_LENGTH]
    if _STAND_IN.search(head) and not shapes.looks_like_password(head):
        return True
    return MASKED in value or any(map(_PLACEHOLDER.fullmatch, (head, head.strip("`*\\"))))


def is_secret(value: str, strength: Strength, setting: Setting) -> bool:
    value = value[:_JUDGED_LENGTH]
    if strength in (Strength.PIN, Strength.CODE):
        return _PIN.fullmatch(value) is not None
    fits = (
        _is_password(value, setting)
        if strength is Strength.PASSWORD
        else _is_key(value, strength, setting)
    )
    return fits and not (
        len(value) < 3
        or value.lower() in _ORDINARY
        or is_placeholder(value)
        or _REFERENCE.fullmatch(value)
        or shapes.is_technical(value)
        or _NAME_OF_SECRET.fullmatch(value)
    )


def _is_real(value: str, strength: Strength, setting: Setting, *, is_assigned: bool) -> bool:
    """Tell whether it can be neither a word of the sentence nor a name."""
    has_shape = shapes.looks_like_password(value) or shapes.looks_like_token(value)
    if has_shape or shapes.could_be_token(value):
        return True
    if setting is Setting.RUNNING or value.isalpha() or not _TIDY.fullmatch(value):
        return False
    if is_assigned or strength is Strength.PIN:
        return True
    is_name = strength not in _CHOSEN and _NUMBERED_NAME.fullmatch(value)
    return len(value) >= 6 and not (" " in value or is_name or _WORDS.fullmatch(value.rstrip("!?")))


def _is_key(value: str, strength: Strength, setting: Setting) -> bool:
    if " " in value:
        return strength is Strength.SECRET and setting is Setting.LITERAL and _is_phrase(value, 3)
    if len(value) < 8 or not value.isascii() or _TEMPLATE.search(value):
        return False
    if strength is Strength.KEY:
        is_id = shapes.UUID.fullmatch(value) or (len(value) == 40 and shapes.HEX.fullmatch(value))
        return not is_id and (shapes.could_be_token(value) or shapes.looks_like_token(value))
    if strength is Strength.SECRET and setting is not Setting.RUNNING:
        is_name = _NAMING.search(value) or _INFLECTED.fullmatch(value) or not value.islower()
        if setting is Setting.LITERAL or not (_WORDS.fullmatch(value) and is_name):
            return True
    return _has_shape_of_key(value, setting)


def _has_shape_of_key(value: str, setting: Setting) -> bool:
    if _WORDS.fullmatch(value):
        return shapes.looks_like_token(value)
    if shapes.could_be_token(value) or shapes.looks_like_token(value):
        return True
    is_close = setting is not Setting.RUNNING or value.isalnum()
    is_random = len(value) >= 10 and any(map(str.isalpha, value)) and shapes.looks_random(value)
    return (is_close and is_random) or ("-" not in value and shapes.could_be_password(value))


def _is_password(value: str, setting: Setting) -> bool:
    if " " in value:
        return setting is not Setting.RUNNING and _is_phrase(value, int(setting is Setting.LITERAL))
    if setting is Setting.LITERAL:
        return any(map(str.isascii, value))
    if value.isdigit():
        return len(value) >= (4 if setting is Setting.ALONE else 6)
    if not _WORDS.fullmatch(value):
        is_mixed = any(character in "0123456789!@#$%^&*" for character in value)
        is_long = len(value) >= 6 and value.isascii()
        return (setting is Setting.ALONE and (is_mixed or is_long)) or (is_long and is_mixed)
    if setting is Setting.RUNNING:
        return len(value) >= 10 and not value.islower() and shapes.looks_random(value)
    return len(value) >= 4 and value.isascii() and not _INFLECTED.fullmatch(value.lower())


def _is_phrase(value: str, ordinary: int) -> bool:
    """Tell whether it is a string of words with hardly any grammar in it."""
    words = value.lower().split()
    found = sum(word in _ORDINARY or bool(_INFLECTED.fullmatch(word)) for word in words)
    return value.isascii() and found <= ordinary + len(words) // 6
